residua_add_test(curve_test SOURCES field_test.cpp)
