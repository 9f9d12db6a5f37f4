residua_add_test(save_line_test SOURCES save_line_test.cpp LIBRARIES residua_cli_gmp_ecm)
target_compile_options(save_line_test PRIVATE -Og)  # optimising would take longer than the test

# add_program_test(<module>) runs test_<module>.py against the built program.
function(add_program_test module)
  add_test(NAME ecm_${module}_test
           COMMAND Python3::Interpreter -B -m unittest test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(ecm_${module}_test PROPERTIES ENVIRONMENT
    "RESIDUA_PROGRAM=$<TARGET_FILE:residua_cli>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli;RESIDUA_SKIP_REPORT=${skip_reports}/ecm_${module}_test")
endfunction()

foreach(module command saving against_gmp_ecm)
  add_program_test(${module})
endforeach()
