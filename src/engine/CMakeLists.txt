target_sources(residua PRIVATE engine.cpp runtime.cpp)
