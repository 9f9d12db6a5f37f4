function(add_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools)
endfunction()

add_python_test(sass_analysis -m unittest test_analysis)

if(RESIDUA_CUDA)
  set(tool_hints ${CUDAToolkit_BIN_DIR} ${PROJECT_SOURCE_DIR}/.deps/cuda-tools/bin)
  find_program(RESIDUA_CUOBJDUMP cuobjdump HINTS ${tool_hints})
  find_program(RESIDUA_NVDISASM nvdisasm HINTS ${tool_hints})
endif()
if(NOT RESIDUA_CUDA OR NOT RESIDUA_CUOBJDUMP OR NOT RESIDUA_NVDISASM)
  foreach(name sass_controls sass_operands sass_kernels)
    residua_skip_test(${name} "needs a CUDA build, cuobjdump and nvdisasm")
  endforeach()
  return()
endif()

set(options --cuobjdump ${RESIDUA_CUOBJDUMP} --nvdisasm ${RESIDUA_NVDISASM})

add_library(sass_controls STATIC controls.cu)
set_target_properties(sass_controls PROPERTIES CUDA_ARCHITECTURES "80-real;90a-real")
add_python_test(sass_controls test_controls.py ${options} --require sm_80 --require sm_90a
                $<TARGET_FILE:sass_controls>)
add_python_test(sass_operands check_operands.py ${RESIDUA_CUOBJDUMP} ${RESIDUA_NVDISASM}
                $<TARGET_FILE:sass_controls>)
if(residua_gpu_generations)
  list(TRANSFORM residua_gpu_generations PREPEND --require=sm_ OUTPUT_VARIABLE required)
  add_python_test(sass_kernels -m sass_taint ${options} ${required} $<TARGET_FILE:residua>)
else()
  residua_skip_test(sass_kernels "this build has only PTX")
endif()
