target_sources(residua_shared PRIVATE
  boundary.cpp ec.cpp factor.cpp items.cpp keys.cpp modular.cpp rsa.cpp)
# The C++ API does its work, but for the loops over items.
target_compile_options(residua_shared PRIVATE -Og)
set_source_files_properties(items.cpp keys.cpp TARGET_DIRECTORY residua_shared
                            PROPERTIES COMPILE_OPTIONS -O2)
