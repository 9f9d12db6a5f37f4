target_sources(residua PRIVATE entries.cpp key_file.cpp password.cpp pem.cpp pkcs12.cpp)
