# Code that gives orders and keeps books, whose optimisation would only lengthen the build.
set(cold_sources
  cluster.cpp crew.cpp encoding.cpp factor.cpp file.cpp locks.cpp mpi.cpp pm1.cpp policy.cpp
  quick.cpp record.cpp saver.cpp scheduler.cpp sieve.cpp sieve_model.cpp sieve_pool.cpp store.cpp
  worker.cpp)
set_source_files_properties(${cold_sources} TARGET_DIRECTORY residua PROPERTIES COMPILE_OPTIONS -Og)

target_sources(residua PRIVATE ${cold_sources} factorizer.cpp intake.cpp journal.cpp rho.cpp)
target_sources(residua PRIVATE primes.cpp small.cpp)
