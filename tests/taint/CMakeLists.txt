# Three checks that no branch, address or division depends on a secret:
#
#   taint           the sources that handle secrets, rebuilt by Clang under MemorySanitizer
#   taint_compiled  the library as this build compiled it, under Valgrind. The compiler could have
#                   made a branch where the source has none, and MemorySanitizer passes selects.
#   taint_objects   the library's machine code, searched for divisions and for stray AVX

if(RESIDUA_SANITIZE OR NOT RESIDUA_X86_64)
  foreach(name taint taint_compiled taint_objects)
    residua_skip_test(${name} "needs an x86-64 build without AddressSanitizer")
  endforeach()
  return()
endif()

set(cases main.cpp harness.cpp arithmetic_cases.cpp curve_cases.cpp modular_cases.cpp rsa_cases.cpp)
# How a checker ends a process in which it found a leak.
set(leak_status 86)

add_library(taint_object_control OBJECT object_control.cpp)
add_test(NAME taint_objects
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_objects.py ${CMAKE_OBJDUMP}
          $<TARGET_FILE:residua> $<TARGET_OBJECTS:taint_object_control>)

find_program(RESIDUA_VALGRIND valgrind)
find_path(RESIDUA_VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(RESIDUA_VALGRIND AND RESIDUA_VALGRIND_INCLUDE_DIR)
  add_executable(taint_compiled ${cases})
  target_compile_definitions(taint_compiled PRIVATE RESIDUA_LEAK_STATUS=${leak_status})
  target_include_directories(taint_compiled PRIVATE ${PROJECT_SOURCE_DIR}/src ..)
  target_include_directories(taint_compiled SYSTEM
    PRIVATE ${RESIDUA_VALGRIND_INCLUDE_DIR} ${RESIDUA_gmpxx_INCLUDE_DIR})
  target_link_libraries(taint_compiled PRIVATE residua ${RESIDUA_gmp_LIBRARY})
  add_test(NAME taint_compiled
    COMMAND ${RESIDUA_VALGRIND} --quiet --error-exitcode=${leak_status} $<TARGET_FILE:taint_compiled>)
else()
  residua_skip_test(taint_compiled "needs Valgrind")
endif()

# Clang 16 and later would report every secret that is passed to a function. Only secrets are
# poison: libraries that are not instrumented fill fresh memory unseen.
set(msan_flags -std=c++20 -O1 -gline-tables-only -DNDEBUG -fsanitize=memory
               -fno-sanitize-memory-param-retval -mllvm -msan-poison-stack=0
               -ffunction-sections -fdata-sections)

find_program(RESIDUA_CLANG clang++)
set(msan_failed ON)
if(RESIDUA_CLANG)
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/msan_probe)
  file(WRITE ${probe}.cpp "#include <sanitizer/msan_interface.h>\nint main() {}\n")
  execute_process(COMMAND ${RESIDUA_CLANG} ${msan_flags} ${probe}.cpp -o ${probe}
                  RESULT_VARIABLE msan_failed OUTPUT_QUIET ERROR_QUIET)
endif()
if(msan_failed)
  residua_skip_test(taint "needs clang++ with the MemorySanitizer runtime")
  return()
endif()

set(sources
  backend/chunk.cpp backend/launch.cpp backend/moduli.cpp backend/cuda/absent.cpp
  backend/cpu/backend.cpp backend/cpu/compact.cpp backend/cpu/gmp.cpp backend/cpu/ifma.cpp
  backend/cpu/ifma_lanes.cpp backend/cpu/portable.cpp backend/cpu/rns.cpp backend/cpu/routines.cpp
  backend/curve_program.cpp backend/cpu/curve_tasks.cpp backend/cpu/ifma_curves.cpp tables/curves.cpp
  ec/agreement.cpp ec/curves.cpp ec/encoding.cpp ec/groups.cpp ec/job.cpp ec/key.cpp ec/library.cpp
  ec/options.cpp ec/programs.cpp ec/signing.cpp support/batch.cpp
  engine/engine.cpp engine/runs.cpp engine/runtime.cpp hash/digest.cpp hash/hash.cpp
  keyfile/writer.cpp
  modular/batch.cpp modular/direct.cpp modular/formulas.cpp modular/modular.cpp modular/modulus.cpp
  modular/part_job.cpp modular/prime_tests.cpp modular/primes.cpp modular/recipe.cpp
  modular/short_power.cpp modular/split.cpp modular/trial_division.cpp modular/word_prime.cpp
  rsa/formulas.cpp rsa/key_data.cpp rsa/key_derivation.cpp rsa/key_writer.cpp
  rsa/padding/encryption.cpp rsa/prepared_key.cpp
  support/error.cpp support/fork.cpp support/integers.cpp support/random.cpp support/thread_pool.cpp
  tables/divisor.cpp tables/gcd.cpp tables/natural.cpp tables/public_record.cpp tables/record.cpp
  tables/rns_bounds.cpp tables/rns_tables.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
list(TRANSFORM cases PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

foreach(source IN LISTS sources cases)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  string(REPLACE / _ object ${name}.o)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${object})
  get_property(own_flags SOURCE ${source} TARGET_DIRECTORY residua PROPERTY COMPILE_OPTIONS)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${RESIDUA_CLANG} ${own_flags} ${msan_flags}
            -DRESIDUA_LEAK_STATUS=${leak_status} -I${PROJECT_SOURCE_DIR}/include
            -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/tests
            -idirafter ${OPENSSL_INCLUDE_DIR} -idirafter ${RESIDUA_gmpxx_INCLUDE_DIR}
            -idirafter ${RESIDUA_primesieve_INCLUDE_DIR} -DRESIDUA_VERSION="${PROJECT_VERSION}"
            -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building ${name} for MemorySanitizer" VERBATIM)
  list(APPEND objects ${object})
endforeach()

# Dropping unused functions drops their references to the rest of the library.
set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/taint)
add_custom_command(OUTPUT ${program}
  COMMAND ${RESIDUA_CLANG} -fsanitize=memory -Wl,--gc-sections ${objects}
          ${OPENSSL_CRYPTO_LIBRARY} ${RESIDUA_gmp_LIBRARY} ${RESIDUA_primesieve_LIBRARY}
          -o ${program}
  DEPENDS ${objects} COMMENT "Linking the taint test" VERBATIM)
add_custom_target(taint_program ALL DEPENDS ${program})
add_test(NAME taint COMMAND ${program})
set_tests_properties(taint PROPERTIES ENVIRONMENT RESIDUA_SKIP_REPORT=${skip_reports}/taint)
