residua_add_test(ec_test SOURCES
  agreement_test.cpp cross_check_test.cpp ed25519_test.cpp key_file_test.cpp signing_test.cpp
  vectors_test.cpp verification_test.cpp fixture.cpp openssl_peer.cpp)

# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(ec_test PRIVATE -O0)
