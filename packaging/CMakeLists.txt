# What `cmake --install` and `./dev package` deliver. Every path is relative to the prefix.
include(Notices.cmake)
set(support_directory ${PROJECT_BINARY_DIR}/lib/kiln)
set(fdlibm_header ${PROJECT_SOURCE_DIR}/runtime/builtins/math/Fdlibm.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/LICENSE)

# What `kiln notices` prints. A library that is added to the runtime goes in this list.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
file(READ ${fdlibm_header} fdlibm)
string(REGEX MATCH "Copyright.*is preserved\\.\n" fdlibm "${fdlibm}")
string(REPLACE "// " "" fdlibm "${fdlibm}")
set(text "This program was built with kiln, and may contain the following software. A notice
covers a library's whole source, so it may also name build scripts and tests that are not linked.\n")
append_notice(text "kiln" "${licence}")
append_notice(text "fdlibm" "${fdlibm}")
append_package_notices(text libasmjit-dev libdouble-conversion-dev libdragonbox-dev libfast-float-dev
                       libicu-dev libssl-dev libtommath-dev libuv1-dev zlib1g-dev)
file(WRITE ${support_directory}/notices.txt "${text}")

set(static_text "\nThis program also contains the GNU C Library.\n")
append_package_notices(static_text libc6-dev)
file(WRITE ${support_directory}/static/notices.txt "${static_text}")

set(copyright "kiln is under the licence below, and contains the software that follows it.\n")
append_notice(copyright "kiln" "${licence}")
append_notice(copyright "All that its executables contain" "See `kiln notices --static`.\n")
append_package_notices(copyright libcli11-dev libtomlplusplus-dev nlohmann-json3-dev liblld-22-dev)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/copyright "${copyright}")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME kiln)
install(TARGETS kiln DESTINATION bin)
install(TARGETS kiln-build DESTINATION lib/kiln)
install(FILES $<TARGET_FILE:kiln-runtime> ${support_directory}/icu.dat ${support_directory}/notices.txt
        DESTINATION lib/kiln)
install(DIRECTORY ${support_directory}/static DESTINATION lib/kiln)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share DESTINATION .)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/kiln)
foreach(name README.md CHANGELOG.md LICENSE toolchain.toml)
  install(FILES ${PROJECT_SOURCE_DIR}/${name} DESTINATION share/doc/kiln)
endforeach()
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION share/doc/kiln)

configure_file(BundleLibraries.cmake.in BundleLibraries.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/BundleLibraries.cmake COMPONENT libraries)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME kiln-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler from JavaScript to small native executables")
set(CPACK_PACKAGE_DESCRIPTION "kiln builds a JavaScript or TypeScript program, with its packages and data,
into one executable that needs only the C library.")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PackageFormats.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The kiln authors")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
