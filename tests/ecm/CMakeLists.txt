residua_add_test(ecm_test SOURCES
  curves_test.cpp planner_test.cpp reference.cpp run_test.cpp small_test.cpp)
