add_subdirectory(padding)

target_sources(residua PRIVATE
  encryption.cpp key.cpp key_algorithm.cpp key_data.cpp key_der.cpp libcrypto_key.cpp signature.cpp)
target_sources(residua PRIVATE generate.cpp key_derivation.cpp key_writer.cpp)
target_sources(residua PRIVATE formulas.cpp operation.cpp prepared_key.cpp)
