residua_add_test(cli_io_test SOURCES encoding_test.cpp line_reader_test.cpp LIBRARIES residua_cli_io)

add_test(NAME cli_program_test
         COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli_program_test PROPERTIES
                     ENVIRONMENT RESIDUA_PROGRAM=$<TARGET_FILE:residua_cli>)

# python/requirements.txt puts PyJWT in the Python package's environment.
set(interpreter ${Python3_EXECUTABLE})
if(RESIDUA_PYTHON)
  set(interpreter ${Python_EXECUTABLE})
endif()
execute_process(COMMAND ${interpreter} -c "import cryptography, jwt" RESULT_VARIABLE lacks_pyjwt
                ERROR_QUIET)
if(lacks_pyjwt)
  residua_skip_test(cli_pyjwt "needs PyJWT and cryptography in ${interpreter}")
else()
  add_test(NAME cli_pyjwt COMMAND ${interpreter} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_pyjwt.py)
  set_tests_properties(cli_pyjwt PROPERTIES
                       ENVIRONMENT RESIDUA_PROGRAM=$<TARGET_FILE:residua_cli>)
endif()
