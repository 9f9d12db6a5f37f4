residua_add_test(factor_test SOURCES checkpoint_test.cpp factor_test.cpp methods_test.cpp)
target_compile_options(factor_test PRIVATE -Og)  # optimising would take longer than the test

foreach(module command checkpoints mpi)
  residua_add_program_test(factor ${module})
endforeach()
