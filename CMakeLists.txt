cmake_minimum_required(VERSION 3.25)
project(residua VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Werror>")

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)

add_library(residua STATIC)
target_include_directories(residua PUBLIC include PRIVATE src)
target_compile_definitions(residua PRIVATE RESIDUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(residua PRIVATE OpenSSL::Crypto Threads::Threads)

foreach(part support tables backend/cpu backend/cuda engine rsa)
  add_subdirectory(src/${part})
endforeach()
add_subdirectory(apps/cli)

enable_testing()
add_subdirectory(tests)
