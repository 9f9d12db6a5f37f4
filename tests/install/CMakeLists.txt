find_package(PkgConfig)

if(RESIDUA_SANITIZE)
  residua_skip_test(install "a sanitized library links only into sanitized programs")
elseif(NOT PKG_CONFIG_FOUND)
  residua_skip_test(install "needs pkg-config")
else()
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
  set(environment CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
      CXX=${CMAKE_CXX_COMPILER} PKG_CONFIG=${PKG_CONFIG_EXECUTABLE} LIBDIR=${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(install PROPERTIES ENVIRONMENT "${environment}")
endif()
