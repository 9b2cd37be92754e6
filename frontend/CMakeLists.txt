file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_frontend STATIC ${sources})

# The frontend needs only general categories and property names, which are compiled into libicuuc.
find_library(ICU_COMMON_LIBRARY libicuuc.a REQUIRED)
find_library(DOUBLE_CONVERSION_LIBRARY libdouble-conversion.a REQUIRED)
target_link_libraries(kiln_frontend PUBLIC ${ICU_COMMON_LIBRARY} ${DOUBLE_CONVERSION_LIBRARY})
