target_sources(residua PRIVATE digest.cpp hash.cpp)
