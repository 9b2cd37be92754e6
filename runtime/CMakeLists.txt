file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/tools/")

find_library(DOUBLE_CONVERSION libdouble-conversion.a REQUIRED)

add_library(kiln_runtime STATIC ${sources})
target_link_libraries(kiln_runtime PUBLIC kiln_frontend ${DOUBLE_CONVERSION})

include(builtins/Builtins.cmake OPTIONAL)
