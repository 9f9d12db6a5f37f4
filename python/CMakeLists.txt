# The package, complete and importable, is built in python/ of the build directory.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/residua)

nanobind_add_module(residua_python NB_SUPPRESS_WARNINGS PROTECT_STACK NOMINSIZE
  core/calls.cpp core/containers.cpp core/ec.cpp core/factor.cpp core/ints.cpp core/keys.cpp
  core/modular.cpp core/module.cpp core/operand.cpp core/residues.cpp core/rsa.cpp core/strings.cpp)
# nanobind's own sources are not written to this project's warnings.
get_target_property(nanobind_library residua_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(residua_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(residua_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(residua_python PRIVATE residua)
target_compile_options(residua_python PRIVATE -O2)
# Its CUDA runtime must not meet that of PyTorch or CuPy.
target_link_options(residua_python PRIVATE LINKER:--exclude-libs,ALL)
if(RESIDUA_CUDA)
  target_compile_definitions(residua_python PRIVATE RESIDUA_CUDA)
  target_link_libraries(residua_python PRIVATE CUDA::cudart_static)
endif()

file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/residua CONFIGURE_DEPENDS residua/*.py*
     residua/py.typed)
foreach(module IN LISTS modules)
  configure_file(residua/${module} ${package}/${module} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS residua_python DESTINATION residua COMPONENT wheel)
  install(TARGETS residua_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
