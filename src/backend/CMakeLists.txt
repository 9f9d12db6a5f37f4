target_sources(residua PRIVATE chunk.cpp curve_program.cpp launch.cpp moduli.cpp)
add_subdirectory(cpu)
add_subdirectory(cuda)
