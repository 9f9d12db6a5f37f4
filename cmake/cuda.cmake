# Decides RESIDUA_CUDA and, when it is on, enables the CUDA language.

set(oldest_cuda 12.0)

# Sets `result` to why CUDA code cannot be built here, or to nothing when it can.
function(residua_find_cuda_obstacle result)
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(DEFINED ENV{CUDACXX})
    set(nvcc $ENV{CUDACXX})
  else()
    find_program(nvcc nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATHS /usr/local/cuda
                 PATH_SUFFIXES bin NO_CACHE)
  endif()
  if(NOT nvcc)
    set(${result} "nvcc was not found" PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)" OR CMAKE_MATCH_1 VERSION_LESS oldest_cuda)
    set(${result} "${nvcc} is not nvcc ${oldest_cuda} or newer" PARENT_SCOPE)
    return()
  endif()

  # nvcc refuses host compilers newer than itself.
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_probe.cu)
  file(WRITE ${probe} "")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  elseif(DEFINED ENV{CUDAHOSTCXX})
    set(host -ccbin $ENV{CUDAHOSTCXX})
  endif()
  execute_process(COMMAND ${nvcc} ${host} -std=c++20 -E ${probe}
                  RESULT_VARIABLE failed ERROR_VARIABLE complaint OUTPUT_QUIET)
  if(failed)
    set(${result} "${nvcc} does not work with this host compiler: ${complaint}" PARENT_SCOPE)
    return()
  endif()

  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler")
  set(${result} "" PARENT_SCOPE)
endfunction()

# AUTO is decided afresh by each configuration, so a toolkit installed later is picked up.
set(RESIDUA_CUDA AUTO CACHE STRING "Build the GPU back end: ON, OFF, or AUTO for when nvcc works")
if(RESIDUA_CUDA)
  residua_find_cuda_obstacle(cuda_obstacle)
  if(NOT cuda_obstacle)
    set(RESIDUA_CUDA ON)
  elseif(RESIDUA_CUDA STREQUAL "AUTO")
    message(STATUS "Building without the GPU back end: ${cuda_obstacle}")
    set(RESIDUA_CUDA OFF)
  else()
    message(FATAL_ERROR "RESIDUA_CUDA is on, but ${cuda_obstacle}")
  endif()
endif()
if(NOT RESIDUA_CUDA)
  return()
endif()

# Machine code for every generation of card doubles the first build. A card that gets none works too,
# once its driver has compiled the PTX.
set(RESIDUA_GPUS native CACHE STRING
  "The cards that get machine code: all, native, or compute capabilities such as 7.5;8.9")
set(capabilities ${RESIDUA_GPUS})
if(RESIDUA_GPUS STREQUAL "all")
  set(capabilities 7.5 8.0 9.0)
elseif(RESIDUA_GPUS STREQUAL "native")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE found RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${found}")
  if(failed OR NOT capabilities)
    set(capabilities 9.0)
  endif()
endif()
set(residua_gpu_generations "")
foreach(capability IN LISTS capabilities)
  if(NOT capability MATCHES "^[0-9]+\\.[0-9]$")
    message(FATAL_ERROR "RESIDUA_GPUS takes all, native or numbers such as 8.9, not ${capability}")
  elseif(capability MATCHES "^(7\\.5|9\\.0)")
    string(REPLACE . "" generation ${capability})
    list(APPEND residua_gpu_generations ${generation})
  elseif(capability MATCHES "^8\\.")
    list(APPEND residua_gpu_generations 80)
  endif()
endforeach()
list(REMOVE_DUPLICATES residua_gpu_generations)
message(STATUS "GPU machine code for compute capabilities: ${residua_gpu_generations}")

# Only a default: targets with kernels name their own architectures.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80)
endif()
if(RESIDUA_CCACHE AND NOT DEFINED CMAKE_CUDA_COMPILER_LAUNCHER)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${caching_launcher})
endif()
enable_language(CUDA)
find_package(CUDAToolkit ${oldest_cuda} REQUIRED)

# Debian 12's CMake 3.25.1 is one release short of knowing nvcc's flag for C++20.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)

# The static runtime loads the driver on first use, so the program starts without one.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
