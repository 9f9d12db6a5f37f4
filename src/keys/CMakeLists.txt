target_sources(residua PRIVATE keys.cpp)
# It only chooses between two parsers.
set_source_files_properties(keys.cpp TARGET_DIRECTORY residua PROPERTIES COMPILE_OPTIONS -Og)
