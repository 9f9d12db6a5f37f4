target_sources(residua PRIVATE natural.cpp)
