residua_add_test(cli_io_test SOURCES encoding_test.cpp line_reader_test.cpp LIBRARIES residua_cli_io)

add_test(NAME cli_program_test
         COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli_program_test PROPERTIES
                     ENVIRONMENT RESIDUA_PROGRAM=$<TARGET_FILE:residua_cli>)
