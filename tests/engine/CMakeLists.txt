residua_add_test(engine_test SOURCES fault_test.cpp runtime_test.cpp scheduling_test.cpp)

if(RESIDUA_CUDA)
  residua_add_test(gpu_trouble_test SOURCES gpu_trouble_test.cu)
  # It fills the card's memory.
  set_tests_properties(gpu_trouble_test PROPERTIES RUN_SERIAL ON)
endif()
