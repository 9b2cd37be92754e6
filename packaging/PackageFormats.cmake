# Read by CPack for each format. The .deb depends on the libraries that the tarball holds.
if(CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} kiln kiln /)
endif()
