target_sources(residua PRIVATE calculator.cpp expression.cpp functions.cpp)
# GMP does their work.
set_source_files_properties(calculator.cpp functions.cpp TARGET_DIRECTORY residua
                            PROPERTIES COMPILE_OPTIONS -Og)
