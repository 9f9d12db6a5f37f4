if(NOT RESIDUA_CUDA)
  target_sources(residua PRIVATE absent.cpp)
  return()
endif()

target_sources(residua PRIVATE backend.cpp curve_launcher.cpp device.cpp flight.cpp job_run.cpp launcher.cpp
  residence.cpp stages.cpp)

# One object for each family of kernels and each width or prime.
function(residua_add_kernels name source variant)
  add_library(${name} OBJECT ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${name} PRIVATE RESIDUA_WIDTH=${variant})
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES OFF)
  list(TRANSFORM ARGN PREPEND -gencode=arch= OUTPUT_VARIABLE targets)
  target_compile_options(${name} PRIVATE ${targets})
  target_sources(residua PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Newer cards compile the PTX on first use.
set(ampere_and_up compute_80,code=sm_80 compute_80,code=sm_90 compute_80,code=compute_80)

residua_add_kernels(residua_limbs limb_kernel.cu 0 compute_75,code=sm_75 ${ampere_and_up})
residua_add_kernels(residua_compact compact_kernel.cu 0 compute_75,code=sm_75 ${ampere_and_up})
residua_add_kernels(residua_routines routine_kernel.cu 0 compute_75,code=sm_75 ${ampere_and_up})
residua_add_kernels(residua_tasks task_kernel.cu 0 compute_80,code=sm_90)
foreach(prime p256 p384 secp256k1 sm2 p25519 p448)
  residua_add_kernels(residua_curve_${prime} curve_kernel.cu ${prime} compute_80,code=sm_90)
endforeach()
residua_add_kernels(residua_wide wide_kernel.cu 0 ${ampere_and_up})
foreach(width 16 32)
  residua_add_kernels(residua_law_${width} law_kernel.cu ${width} compute_90a,code=sm_90a)
endforeach()
foreach(width 8 16 32 48 64)
  residua_add_kernels(residua_wgmma_${width} wgmma_kernel.cu ${width} compute_90a,code=sm_90a)
  residua_add_kernels(residua_mma_sync_${width} mma_sync_kernel.cu ${width} ${ampere_and_up})
endforeach()
