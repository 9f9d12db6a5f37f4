residua_add_test(libecm_test SOURCES libecm_test.cpp)
target_compile_options(libecm_test PRIVATE -Og)  # optimising would take longer than the test
