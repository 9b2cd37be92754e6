# Every build compiles the targets, so that they keep up. Only a sanitizer build links them.
file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
add_custom_target(fuzzers)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  string(TOLOWER fuzz-${name} target)
  if(KILN_SANITIZE STREQUAL address)
    add_executable(${target} ${source})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${source})
  endif()
  target_link_libraries(${target} PRIVATE kiln_profile)
  target_compile_definitions(${target} PRIVATE KILN_SEEDS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
  add_dependencies(fuzzers ${target})
endforeach()

add_test(NAME fuzz/tiers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tiers.py --kiln $<TARGET_FILE:kiln>
                                 --count 500 --aot-every 50 --jobs 1)
