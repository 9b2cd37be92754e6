find_library(ASMJIT libasmjit.a REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_jit STATIC ${sources})
target_compile_definitions(kiln_jit PRIVATE ASMJIT_STATIC)
target_link_libraries(kiln_jit PUBLIC kiln_codegen ${ASMJIT})
# It declares the helpers with other types than their definitions have.
set_source_files_properties(code/Addresses.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
