file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/tools/")

find_library(DOUBLE_CONVERSION libdouble-conversion.a REQUIRED)
find_library(TOMMATH libtommath.a REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_package(dragonbox REQUIRED)

add_library(kiln_runtime STATIC ${sources})
target_link_libraries(kiln_runtime PUBLIC kiln_frontend ${DOUBLE_CONVERSION} ${TOMMATH} ${ZLIB_ARCHIVE})
target_link_libraries(kiln_runtime PRIVATE dragonbox::dragonbox)

# Handlers that call nothing need no native frame. The interpreter is also too slow to test with
# when it is optimized less.
file(GLOB handlers CONFIGURE_DEPENDS core/interpreter/*.cpp)
set_source_files_properties(${handlers} PROPERTIES COMPILE_OPTIONS "-O2;-momit-leaf-frame-pointer")

include(builtins/Builtins.cmake)
include(node/Node.cmake)
add_subdirectory(tools/hazards)
