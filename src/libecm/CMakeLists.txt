target_sources(residua PRIVATE libecm.cpp)
# libecm does its work.
set_source_files_properties(libecm.cpp TARGET_DIRECTORY residua PROPERTIES COMPILE_OPTIONS -Og)
