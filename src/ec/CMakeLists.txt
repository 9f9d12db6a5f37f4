target_sources(residua PRIVATE agreement.cpp curves.cpp encoding.cpp groups.cpp job.cpp key.cpp
  key_file.cpp library.cpp options.cpp programs.cpp signing.cpp verifying.cpp)
