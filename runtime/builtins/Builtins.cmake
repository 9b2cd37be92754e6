# Generates the builtins' tables and adds them to kiln_runtime. Each source is scanned by itself and
# an unchanged result keeps its time stamp, so editing a function body regenerates nothing.

set(runtime_dir ${PROJECT_SOURCE_DIR}/runtime)
set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_dir})

set(llvm_root /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp HINTS ${llvm_root}/lib REQUIRED)
find_library(LLVM_SHARED_LIBRARY LLVM HINTS ${llvm_root}/lib REQUIRED)
find_path(CLANG_INCLUDE_DIR clang/Tooling/Tooling.h HINTS ${llvm_root}/include REQUIRED)
find_program(CLANG_DRIVER clang++ HINTS ${llvm_root}/bin REQUIRED)

# The tools run for a moment each, so optimizing them would cost more than it saves.
add_library(kiln_generator STATIC ${runtime_dir}/tools/Declaration.cpp)
target_compile_options(kiln_generator PUBLIC -O0 -g0)
foreach(tool Scan Compile Merge)
  string(TOLOWER kiln-${tool}-builtins name)
  add_executable(${name} ${runtime_dir}/tools/${tool}Builtins.cpp)
  target_link_libraries(${name} PRIVATE kiln_generator)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated_dir})
endforeach()
target_include_directories(kiln-scan-builtins SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_compile_definitions(kiln-scan-builtins PRIVATE KILN_CLANG_PATH="${CLANG_DRIVER}")
target_link_libraries(kiln-scan-builtins PRIVATE ${CLANG_CPP_LIBRARY} ${LLVM_SHARED_LIBRARY})
target_link_libraries(kiln-compile-builtins PRIVATE kiln_frontend)

# Nearly all of a scan would go into the common headers, so they are parsed once. What a scan finds
# does not depend on them, which is why the scans only wait for this target.
set(scan_header ${generated_dir}/Builtin.pch)
add_custom_command(
  OUTPUT ${scan_header}
  COMMAND ${CLANG_DRIVER} -std=c++20 -w -I${PROJECT_SOURCE_DIR} -x c++-header
          ${runtime_dir}/tools/ScanPrelude.h -o ${scan_header} -MD -MF ${scan_header}.d
  DEPFILE ${scan_header}.d
  COMMENT "Precompiling the builtins' headers")
add_custom_target(kiln_scan_header DEPENDS ${scan_header})

file(GLOB_RECURSE scanned CONFIGURE_DEPENDS RELATIVE ${runtime_dir} ${runtime_dir}/*.cpp)
list(FILTER scanned EXCLUDE REGEX "^tools/")
set(declaration_lists)
foreach(source ${scanned})
  string(REPLACE "/" "-" list_name ${source})
  set(list ${generated_dir}/${list_name}.tsv)
  add_custom_command(
    OUTPUT ${list}
    COMMAND kiln-scan-builtins ${runtime_dir}/${source} ${list} -I${PROJECT_SOURCE_DIR}
            -include-pch ${scan_header}
    DEPENDS kiln-scan-builtins ${runtime_dir}/${source} ${runtime_dir}/builtins/Annotations.h
    COMMENT "Scanning runtime/${source}")
  list(APPEND declaration_lists ${list})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS ${runtime_dir}/builtins/js/*.js)
add_custom_command(
  OUTPUT ${generated_dir}/BuiltinsImage.cpp ${generated_dir}/scripts.tsv
  COMMAND kiln-compile-builtins ${generated_dir}/BuiltinsImage.cpp ${generated_dir}/scripts.tsv
          ${scripts}
  DEPENDS kiln-compile-builtins ${scripts}
  COMMENT "Compiling the builtins written in JavaScript")
list(APPEND declaration_lists ${generated_dir}/scripts.tsv)

set(tables ${generated_dir}/BuiltinInfos.cpp ${generated_dir}/BuiltinEntries.cpp)
add_custom_command(
  OUTPUT ${tables}
  COMMAND kiln-merge-builtins ${tables} ${declaration_lists}
  DEPENDS kiln-merge-builtins ${declaration_lists}
  COMMENT "Generating the builtins' tables")

include(${runtime_dir}/builtins/text/UnicodeData.cmake)

# A target of their own, so that the rest of the runtime compiles while they are generated.
add_library(kiln_builtin_tables OBJECT
  ${tables} ${generated_dir}/BuiltinsImage.cpp ${unicode_data_source})
add_dependencies(kiln_builtin_tables kiln_scan_header)
target_sources(kiln_runtime PRIVATE $<TARGET_OBJECTS:kiln_builtin_tables>)
