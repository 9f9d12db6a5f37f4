target_sources(residua PRIVATE thread_pool.cpp)
