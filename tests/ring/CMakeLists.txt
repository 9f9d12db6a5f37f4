residua_add_test(ring_test SOURCES harness.cpp ring_test.cpp rns_bounds_test.cpp)
