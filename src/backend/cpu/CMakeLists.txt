target_sources(residua PRIVATE backend.cpp compact.cpp curve_tasks.cpp gmp.cpp ifma.cpp portable.cpp rns.cpp
  routines.cpp)
set_source_files_properties(compact.cpp curve_tasks.cpp TARGET_DIRECTORY residua PROPERTIES COMPILE_OPTIONS -O2)

# The files that are compiled for AVX-512. Their kernels need the optimiser in every kind of build.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" RESIDUA_X86_64)
if(RESIDUA_X86_64)
  target_sources(residua PRIVATE ifma_curves.cpp ifma_lanes.cpp)
  set_source_files_properties(ifma_curves.cpp ifma_lanes.cpp TARGET_DIRECTORY residua
    PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma;-O2")
endif()
