target_sources(residua PRIVATE agreement.cpp curves.cpp encoding.cpp groups.cpp job.cpp key.cpp
  library.cpp programs.cpp signing.cpp verifying.cpp)

target_sources(residua PRIVATE key_file.cpp)
