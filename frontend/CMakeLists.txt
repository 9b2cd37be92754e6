file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_frontend STATIC ${sources})

# Only u_charType is called, whose table is compiled into libicuuc: ICU's data file stays out.
find_library(ICU_COMMON_LIBRARY libicuuc.a REQUIRED)
find_library(DOUBLE_CONVERSION_LIBRARY libdouble-conversion.a REQUIRED)
target_link_libraries(kiln_frontend PUBLIC ${ICU_COMMON_LIBRARY} ${DOUBLE_CONVERSION_LIBRARY})
