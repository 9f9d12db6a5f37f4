residua_add_test(save_line_test SOURCES save_line_test.cpp LIBRARIES residua_cli_gmp_ecm)
target_compile_options(save_line_test PRIVATE -Og)  # optimising would take longer than the test

foreach(module command saving against_gmp_ecm)
  residua_add_program_test(ecm ${module})
endforeach()
