foreach(module modular arrays rsa curves factor process gpu example)
  set(name python_${module})
  if(NOT RESIDUA_PYTHON OR RESIDUA_SANITIZE)
    residua_skip_test(${name} "needs -DRESIDUA_PYTHON=ON, without the sanitizers")
    continue()
  endif()
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m unittest test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/cli
      RESIDUA_SKIP_REPORT=${skip_reports}/${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
