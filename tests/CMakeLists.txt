find_package(GTest REQUIRED)

foreach(folder frontend runtime analysis codegen driver)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources AND TARGET kiln_${folder})
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE kiln_${folder} GTest::gtest_main)
    target_compile_definitions(${folder}_tests PRIVATE KILN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
    add_test(NAME unit/${folder} COMMAND ${folder}_tests)
  endif()
endforeach()

add_subdirectory(generator)
add_test(NAME hazards/cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hazards/run.sh $<TARGET_FILE:kiln-find-hazards>)

if(NOT TARGET kiln)
  return()
endif()

# Runs a program, with the arguments that follow, by `kiln run` and as an executable whose
# every function went through LLVM.
function(add_program_tests name program expected)
  set(executable ${CMAKE_CURRENT_BINARY_DIR}/programs/${name})
  cmake_path(GET executable PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  cmake_path(GET program PARENT_PATH source_folder)

  add_test(NAME ${name}/build COMMAND kiln build --compile-all --verify-ir ${program} -o ${executable})
  set_tests_properties(${name}/build PROPERTIES FIXTURES_SETUP ${name} TIMEOUT 300)

  foreach(tier run run:no-jit run:baseline run:stress-jit run:stress-gc
               built built:no-jit built:stress-deopt built:stress-gc)
    set(options "")
    if(tier STREQUAL run:baseline)
      set(options "--stress-jit --jit-threshold=1000000")
    elseif(tier MATCHES ":(.*)")
      set(options --${CMAKE_MATCH_1})
    endif()
    set(command $<TARGET_FILE:kiln> run ${program})
    set(fixture "")
    if(tier MATCHES "^built")
      set(command ${executable})
      set(fixture ${name})
    endif()
    add_test(NAME ${name}/${tier} WORKING_DIRECTORY ${source_folder}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect-output ${expected} ${command} ${ARGN})
    set_tests_properties(${name}/${tier} PROPERTIES
      ENVIRONMENT "KILN_OPTIONS=${options};TZ=UTC" FIXTURES_REQUIRED "${fixture}" TIMEOUT 120)
  endforeach()
endfunction()

# js/TOPIC/NAME.out is the output of NAME.js. bench/SUITE/NAME.SIZE.out is that of a small run.
file(GLOB_RECURSE outputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} js/*.out bench/*.*.out)
foreach(output ${outputs})
  string(REGEX MATCH "^([^.]*)\\.(([0-9]+)\\.)?out$" matched ${output})
  set(name ${CMAKE_MATCH_1})
  set(size ${CMAKE_MATCH_3})
  file(GLOB program ${name}.js ${name}.mjs ${name}.cjs)
  if(NOT program)
    message(FATAL_ERROR "tests/${output} has no program beside it")
  endif()
  add_program_tests(${name} ${program} ${CMAKE_CURRENT_SOURCE_DIR}/${output} ${size})
endforeach()

target_link_libraries(codegen_tests PRIVATE kiln_analysis)
add_test(NAME driver/commands COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/commands.sh $<TARGET_FILE:kiln>)
add_test(NAME driver/usage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/usage.sh $<TARGET_FILE:kiln>)
add_test(NAME driver/install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/install.sh ${PROJECT_BINARY_DIR})
add_test(NAME docs/commands COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/commands.py $<TARGET_FILE:kiln>)
add_test(NAME layout/tree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layout/tree.py)
add_test(NAME driver/jit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/jit.sh $<TARGET_FILE:kiln>)
add_test(NAME driver/training COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/training.sh $<TARGET_FILE:kiln>)
add_test(NAME driver/cache COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/cache.sh $<TARGET_FILE:kiln>)
file(GLOB speculation_cases CONFIGURE_DEPENDS js/speculation/*.js)
add_test(NAME js/speculation/trained
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/trained-cases.sh $<TARGET_FILE:kiln> ${speculation_cases})
add_test(NAME driver/collector COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/collector.sh $<TARGET_FILE:kiln>)
foreach(name limits encodings stress-facts)
  add_test(NAME driver/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/${name}.sh $<TARGET_FILE:kiln>)
endforeach()
add_test(NAME driver/generated COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/generated.py $<TARGET_FILE:kiln>)
add_subdirectory(fuzz)
add_test(NAME driver/embedding COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/embedding.sh $<TARGET_FILE:kiln>)

file(GLOB outputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} modules/*/expected.txt)
foreach(output ${outputs})
  cmake_path(GET output PARENT_PATH name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/modules/run.sh $<TARGET_FILE:kiln>
                                ${CMAKE_CURRENT_SOURCE_DIR}/${name})
endforeach()
add_test(NAME driver/cpu-profile COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/driver/cpu-profile.py $<TARGET_FILE:kiln>)

# node/NAME.out is what Node prints for NAME.js.
file(GLOB outputs CONFIGURE_DEPENDS node/*.out)
foreach(output ${outputs})
  cmake_path(GET output STEM name)
  add_test(NAME node/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/node/run.sh $<TARGET_FILE:kiln> ${name})
endforeach()
# glibc hides the wider vectors of the processor when it is asked to.
foreach(name encodings long-texts)
  foreach(hidden AVX512F AVX2)
    add_test(NAME node/${name}/no-${hidden}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/node/run.sh $<TARGET_FILE:kiln> ${name})
    set_tests_properties(node/${name}/no-${hidden} PROPERTIES
      ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-${hidden})
  endforeach()
endforeach()
add_test(NAME node/life COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/node/life.sh $<TARGET_FILE:kiln>)

# ./dev fetches the schema.
foreach(part Rules Command Profiles Sarif Page)
  add_test(NAME check/${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check/check.py $<TARGET_FILE:kiln>
                                      ${PROJECT_BINARY_DIR}/sarif-schema.json ${part})
endforeach()
