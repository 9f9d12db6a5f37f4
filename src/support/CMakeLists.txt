target_sources(residua PRIVATE batch.cpp error.cpp random.cpp thread_pool.cpp)
