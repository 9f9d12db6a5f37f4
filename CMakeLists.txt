cmake_minimum_required(VERSION 3.25)
project(residua VERSION 0.1.0 DESCRIPTION "Batched modular arithmetic, RSA, elliptic curves and factoring" LANGUAGES CXX)

option(RESIDUA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RESIDUA_PYTHON "Build the Python package for Python_EXECUTABLE, which has nanobind" OFF)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/cuda.cmake)

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
include(cmake/number_libraries.cmake)

# For this project's own programs, which use its internals. Others link residua::residua.
add_library(residua STATIC)
target_include_directories(residua
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src)
target_compile_features(residua PUBLIC cxx_std_20)
target_compile_definitions(residua PRIVATE RESIDUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(residua PRIVATE OpenSSL::Crypto Threads::Threads residua::number_libraries)
if(RESIDUA_CUDA)
  target_compile_definitions(residua PRIVATE RESIDUA_CUDA)
  target_link_libraries(residua PRIVATE CUDA::cudart_static)
endif()

foreach(part support hash tables backend engine modular keyfile rsa ec keys expression ecm libecm factor)
  add_subdirectory(src/${part})
endforeach()
include(cmake/shared_library.cmake)
add_subdirectory(apps/cli)
if(RESIDUA_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)

if(RESIDUA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
