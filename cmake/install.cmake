# Installs the library, with a CMake package and a pkg-config file. Both work from any prefix.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/residua)

install(TARGETS residua EXPORT residua-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/residua TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT residua-targets NAMESPACE residua:: DESTINATION ${package_dir})
configure_file(cmake/residua-config.cmake.in residua-config.cmake @ONLY)
write_basic_package_version_file(residua-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/residua-config.cmake
              ${PROJECT_BINARY_DIR}/residua-config-version.cmake
              cmake/number_libraries.cmake
        DESTINATION ${package_dir})

# The library is static, so what it links is part of Libs.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(RESIDUA_CUDA)
  get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
  set(pc_cuda_libs "${cuda_runtime} -ldl -lrt")
endif()
configure_file(cmake/residua.pc.in residua.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/residua.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
