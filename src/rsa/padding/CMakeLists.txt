target_sources(residua PRIVATE encryption.cpp random.cpp signature.cpp)
