file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_jit STATIC ${sources})
target_link_libraries(kiln_jit PUBLIC kiln_runtime)
