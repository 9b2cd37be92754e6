cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
project(kiln VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for assertions" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O1 -gline-tables-only")

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, checkouts in different folders share what is cached.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Stack traces walk frame pointers. Contraction would make the tiers round differently.
# Fixed addresses spare executables their relocations at start-up.
add_compile_options(
  -Wall -Wextra -Werror -Wno-unused-parameter -Wno-missing-designated-field-initializers
  -Wno-invalid-offsetof -fno-exceptions -fno-omit-frame-pointer -ffp-contract=off -fno-math-errno
  -fno-strict-aliasing -fno-pie -march=x86-64-v2 -mtune=generic
  -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -no-pie -Wl,--gc-sections)
include_directories(${PROJECT_SOURCE_DIR})

set(KILN_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")
if(KILN_SANITIZE)
  include(tests/sanitizers/Sanitizers.cmake)
endif()

enable_testing()

# ccache does not notice a change in what `#embed` reads, so its hash goes on the command line.
function(depend_on_embedded source)
  set(hash "")
  foreach(embedded ${ARGN})
    file(MD5 ${embedded} part)
    string(MD5 hash "${hash}${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS KILN_EMBEDDED=0x${hash}
                                                   SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

foreach(folder frontend runtime analysis codegen jit driver packaging tests)
  add_subdirectory(${folder})
endforeach()

# Most of a file's compile time goes into its headers, so this halves a cold build. It needs the
# file-local names within a folder to be distinct. A library's folders of one name share a unit.
option(KILN_UNITY "Compile each folder as one unit" OFF)
if(KILN_UNITY)
  foreach(target kiln_frontend kiln_runtime kiln_analysis kiln_codegen kiln_llvm kiln_jit kiln_graph
                 kiln_lint kiln_profile kiln-build frontend_tests runtime_tests analysis_tests)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source ${sources})
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${group})
    endforeach()
  endforeach()
endif()
