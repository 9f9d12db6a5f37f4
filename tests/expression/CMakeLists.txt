residua_add_test(expression_test SOURCES expression_test.cpp)
target_compile_options(expression_test PRIVATE -Og)  # optimising would take longer than the test
