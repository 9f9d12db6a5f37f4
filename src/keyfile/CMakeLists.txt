set(cold_sources entries.cpp file_key.cpp key_file.cpp password.cpp pem.cpp pkcs12.cpp)
# libcrypto does their work.
set_source_files_properties(${cold_sources} TARGET_DIRECTORY residua PROPERTIES COMPILE_OPTIONS -Og)

target_sources(residua PRIVATE ${cold_sources} writer.cpp)
