residua_add_test(tables_test SOURCES natural_test.cpp)
