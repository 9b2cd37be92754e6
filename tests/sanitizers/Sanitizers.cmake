# Builds everything under the sanitizers that KILN_SANITIZE names. See docs/testing.md.

if(KILN_SANITIZE STREQUAL address)
  # The check of function types reads the bytes before a callee, which generated code does not have.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
  # The collector would not find locals that were moved to a fake stack.
  add_compile_options(-fsanitize-address-use-after-return=never -D_GLIBCXX_ASSERTIONS
    -fsanitize=fuzzer-no-link -fsanitize-coverage-allowlist=${CMAKE_CURRENT_LIST_DIR}/coverage.txt)
elseif(KILN_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "KILN_SANITIZE must be address or thread")
endif()
add_compile_options(${sanitizers})
add_link_options(${sanitizers})

add_library(kiln_sanitizer_defaults OBJECT ${CMAKE_CURRENT_LIST_DIR}/Defaults.cpp)
link_libraries($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:kiln_sanitizer_defaults>>)

function(adjust_sanitized_targets)
  # The build's own tools are not under test.
  target_compile_options(kiln_generator PUBLIC -fno-sanitize=all -Qunused-arguments)
  # Clang leaves its libraries out of a partial link, and `kiln build` adds none.
  set(libraries tsan tsan_cxx)
  if(KILN_SANITIZE STREQUAL address)
    set(libraries asan_static asan asan_cxx)
  endif()
  foreach(library ${libraries})
    find_system_file(path libclang_rt.${library}-x86_64.a)
    target_link_libraries(kiln-runtime PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${path}>)
  endforeach()
endfunction()
cmake_language(DEFER CALL adjust_sanitized_targets)
