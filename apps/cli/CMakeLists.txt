find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(simdjson 3 REQUIRED)

# Files, lines and encodings. A library, so that tests can link it.
add_library(residua_cli_io STATIC
  io/encoding.cpp
  io/input.cpp
  io/interrupt.cpp
  io/key_store.cpp
  io/line_reader.cpp
  io/number_text.cpp
  io/output.cpp
  io/report.cpp
  io/syntax.cpp
  pipeline/progress.cpp)
target_include_directories(residua_cli_io PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(residua_cli_io
  PUBLIC residua fmt::fmt
  PRIVATE simdjson::simdjson residua::number_libraries)

add_subdirectory(gmp_ecm)

# Code that runs once, whose optimisation would only lengthen the build.
set(cold_sources
  main.cpp
  bench/benchmarks.cpp
  bench/ec_workloads.cpp
  bench/ecm_workload.cpp
  bench/openssl.cpp
  bench/rsa_workloads.cpp
  bench/table.cpp
  commands/bench.cpp
  commands/decrypt.cpp
  commands/demo.cpp
  commands/derive.cpp
  commands/ecm.cpp
  commands/encrypt.cpp
  commands/factor.cpp
  commands/info.cpp
  commands/isprime.cpp
  commands/mod.cpp
  commands/pubkey.cpp
  commands/sign.cpp
  options/arguments.cpp
  options/common.cpp
  options/jose.cpp
  options/key_options.cpp
  options/signature.cpp)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Og)

add_executable(residua_cli
  ${cold_sources}
  bench/measure.cpp
  bench/modular_workloads.cpp
  bench/signature_workloads.cpp
  commands/jwt.cpp
  commands/keygen.cpp
  commands/verify.cpp
  factor/number_reader.cpp
  factor/printer.cpp
  factor/text.cpp
  pipeline/bytes_job.cpp
  pipeline/modular_jobs.cpp
  pipeline/number_job.cpp
  pipeline/pipeline.cpp
  pipeline/source.cpp
  pipeline/whole_files.cpp)
set_target_properties(residua_cli PROPERTIES OUTPUT_NAME residua)
target_link_libraries(residua_cli
  PRIVATE residua_cli_io CLI11::CLI11 OpenSSL::Crypto Threads::Threads residua::number_libraries)
target_link_libraries(residua_cli PRIVATE residua_cli_gmp_ecm)
install(TARGETS residua_cli)

# Under this name the program is `residua ecm`.
add_custom_command(TARGET residua_cli POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink residua $<TARGET_FILE_DIR:residua_cli>/residua-ecm)
install(FILES $<TARGET_FILE_DIR:residua_cli>/residua-ecm TYPE BIN)
