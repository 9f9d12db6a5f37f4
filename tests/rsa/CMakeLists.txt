residua_add_test(rsa_test SOURCES
  encryption_test.cpp generate_test.cpp hash_test.cpp key_file_test.cpp key_numbers_test.cpp
  key_shapes_test.cpp padding_test.cpp signature_test.cpp vectors_test.cpp
  openssl_vectors_test.cpp openssl_peer.cpp)

# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(rsa_test PRIVATE -O0)
