# libresidua.so: the objects of the static library, the C API, and no symbol that is not public.

# The classes and functions of include/residua/*.hpp that the library defines, in namespace residua.
# The test `exports` says when this list and the headers disagree.
set(public_names
  Cluster Engine Factorizer Hasher Numbers Results
  describe digest_size factor hash_name hash_named name_of version
  load_private_key load_public_key parse_private_key parse_public_key
  ec::PrivateKey ec::PublicKey ec::can_derive ec::can_sign ec::curve_name ec::curve_named
  ec::curve_size ec::derive ec::generate ec::max_signature_size
  ec::sign ec::signature_hash ec::sm2_identity_hash ec::verify
  kernel::prepare_for_gpu kernel::prepare_for_host
  modular::Modulus modular::Residues
  modular::add modular::subtract modular::multiply modular::power modular::inverse modular::product
  modular::random modular::is_prime
  rsa::PrivateKey rsa::PublicKey
  rsa::sign rsa::verify rsa::encrypt rsa::decrypt rsa::generate rsa::signature_hash)

# Mangled names spell out each part's length, so these patterns match no longer name.
set(public_patterns "")
foreach(name IN LISTS public_names)
  string(REPLACE :: ";" parts residua::${name})
  set(mangled "")
  foreach(part IN LISTS parts)
    string(LENGTH ${part} length)
    string(APPEND mangled ${length}${part})
  endforeach()
  string(APPEND public_patterns "    _ZN${mangled}*; _ZNK${mangled}*;\n")
endforeach()
configure_file(cmake/exports.map.in exports.map @ONLY)
set(version_script ${PROJECT_BINARY_DIR}/exports.map)

add_library(residua_shared SHARED)
add_library(residua::residua ALIAS residua_shared)
set_target_properties(residua_shared PROPERTIES
  OUTPUT_NAME residua EXPORT_NAME residua VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${version_script})
target_include_directories(residua_shared
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src)
# A project in C alone knows no features of C++.
target_compile_features(residua_shared INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_link_libraries(residua_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,residua>)
# Its threads and handlers at exit outlive any caller, so it is never unloaded.
target_link_options(residua_shared PRIVATE
  LINKER:--version-script=${version_script},--no-undefined,--gc-sections,-z,nodelete)
add_subdirectory(src/capi)
