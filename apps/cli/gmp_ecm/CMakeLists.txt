# All of `residua ecm` but its reading of input. A library, so that tests can link it.
add_library(residua_cli_gmp_ecm STATIC
  batch_runner.cpp
  curve.cpp
  driver.cpp
  fresh_curves.cpp
  hunt.cpp
  libecm_runner.cpp
  numbers.cpp
  options.cpp
  router.cpp
  save_file.cpp
  save_line.cpp
  separate.cpp
  transcript.cpp)
target_link_libraries(residua_cli_gmp_ecm PUBLIC residua_cli_io residua::number_libraries)
# The library and libecm do its work.
target_compile_options(residua_cli_gmp_ecm PRIVATE -Og)
