find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# What every test executable shares, `main` included.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(residua_test_support STATIC ${support_sources})
target_include_directories(residua_test_support PUBLIC ${PROJECT_SOURCE_DIR}/src .)
target_link_libraries(residua_test_support
  PUBLIC residua GTest::gtest OpenSSL::Crypto residua::number_libraries)

# After a run, CTest lists what each test skipped.
set(skip_reports ${PROJECT_BINARY_DIR}/skipped)
set(skip_script "\"${CMAKE_COMMAND}\" \"-DDIRECTORY=${skip_reports}\"")
set(skip_file "\"${PROJECT_SOURCE_DIR}/cmake/skip_report.cmake\"")
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
  "set(CTEST_CUSTOM_PRE_TEST [[${skip_script} -DRESET=ON -P ${skip_file}]])\n"
  "set(CTEST_CUSTOM_POST_TEST [[${skip_script} -P ${skip_file}]])\n")

# residua_add_test(<name> SOURCES <file>... [LIBRARIES <target>...])
#
# Builds the GoogleTest executable <name> and runs it as one CTest test of the same name. Its cases
# share a process because they share generated keys and a started GPU.
function(residua_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE residua_test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RESIDUA_SKIP_REPORT=${skip_reports}/${name})
endfunction()

# Runs test_<module>.py against the built program, as the test <command>_<module>_test.
function(residua_add_program_test command module)
  set(name ${command}_${module}_test)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment RESIDUA_PROGRAM=$<TARGET_FILE:residua_cli>
      PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli RESIDUA_SKIP_REPORT=${skip_reports}/${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

# Stands in for the test <name> on a machine that cannot run it, and says why.
function(residua_skip_test name reason)
  add_test(NAME ${name}
           COMMAND sh -c [[echo "skipped: $0" | tee "$1"; exit 77]] "${reason}" ${skip_reports}/${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
