target_sources(residua PRIVATE engine.cpp runs.cpp runtime.cpp)
