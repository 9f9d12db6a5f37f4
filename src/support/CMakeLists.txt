target_sources(residua PRIVATE batch.cpp error.cpp fork.cpp random.cpp thread_pool.cpp)
