# One unit, since nearly all of the compile time goes into Clang's headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kiln-find-hazards ${sources})
set_target_properties(kiln-find-hazards PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${generated_dir})
target_compile_options(kiln-find-hazards PRIVATE -O1 -g0)
target_include_directories(kiln-find-hazards SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_compile_definitions(kiln-find-hazards PRIVATE KILN_CLANG_RESOURCES="${llvm_root}/lib/clang/22")
target_link_libraries(kiln-find-hazards PRIVATE ${CLANG_CPP_LIBRARY} ${LLVM_SHARED_LIBRARY})
