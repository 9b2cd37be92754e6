# Adds the scripts of lib/, and the libraries under their bindings, to kiln_runtime.

find_library(UV_LIBRARY libuv_a.a REQUIRED)
find_library(ZLIB_STATIC_LIBRARY libz.a REQUIRED)
find_library(CRYPTO_LIBRARY libcrypto.a REQUIRED)
find_library(ICU_I18N_LIBRARY libicui18n.a REQUIRED)
target_link_libraries(kiln_runtime PUBLIC
  ${UV_LIBRARY} ${ZLIB_STATIC_LIBRARY} ${CRYPTO_LIBRARY} ${ICU_I18N_LIBRARY})

add_executable(kiln-compile-library ${runtime_dir}/tools/CompileLibrary.cpp)
target_link_libraries(kiln-compile-library PRIVATE kiln_generator kiln_frontend)
set_target_properties(kiln-compile-library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated_dir})

set(library_dir ${runtime_dir}/node/lib)
file(GLOB_RECURSE library_scripts CONFIGURE_DEPENDS RELATIVE ${library_dir} ${library_dir}/*.js)
list(TRANSFORM library_scripts PREPEND ${library_dir}/ OUTPUT_VARIABLE library_paths)
add_custom_command(
  OUTPUT ${generated_dir}/LibraryScripts.cpp
  COMMAND kiln-compile-library ${generated_dir}/LibraryScripts.cpp ${library_dir} ${library_scripts}
  DEPENDS kiln-compile-library ${library_paths}
  COMMENT "Compiling the scripts behind Node's API")
target_sources(kiln_builtin_tables PRIVATE ${generated_dir}/LibraryScripts.cpp)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_dir}/node/Parts.def)
file(STRINGS ${runtime_dir}/node/Parts.def parts REGEX "^KILN_PART")
list(TRANSFORM parts REPLACE "^KILN_PART\\(([a-z]+),.*" "\\1")
set(KILN_PARTS ${parts} PARENT_SCOPE)
