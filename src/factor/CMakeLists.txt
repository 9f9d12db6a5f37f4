target_sources(residua PRIVATE primes.cpp small.cpp)
