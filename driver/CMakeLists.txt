set(support_directory ${PROJECT_BINARY_DIR}/lib/kiln)

# CLI11 and TOML++ report errors by exceptions, so the commands do too.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(kiln_driver STATIC ${cli_sources})
target_compile_options(kiln_driver PUBLIC -fexceptions)
target_compile_options(kiln_driver PRIVATE --embed-dir=${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_driver PRIVATE KILN_VERSION="${PROJECT_VERSION}")
depend_on_embedded(cli/Config.cpp ${PROJECT_SOURCE_DIR}/toolchain.toml)
target_link_libraries(kiln_driver PUBLIC kiln_runtime)

file(GLOB graph_sources CONFIGURE_DEPENDS graph/*.cpp)
add_library(kiln_graph STATIC ${graph_sources})
target_link_libraries(kiln_graph PUBLIC kiln_driver kiln_analysis)

add_library(kiln_check STATIC check/Check.cpp)
target_link_libraries(kiln_check PUBLIC kiln_graph kiln_lint kiln_codegen)

add_executable(kiln KilnMain.cpp)
target_link_libraries(kiln PRIVATE kiln_check kiln_jit)
target_link_options(kiln PRIVATE -static-libstdc++ -static-libgcc
                    -Wl,--script=${CMAKE_CURRENT_SOURCE_DIR}/executable/Libraries.ld)
foreach(part ${KILN_PARTS})
  target_link_options(kiln PRIVATE -Wl,-u,kilnPart_${part},--defsym=kilnLinked_${part}=kilnPart_${part})
endforeach()

set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share}/man/man1 ${share}/bash-completion/completions ${share}/zsh/vendor-completions
                    ${share}/fish/vendor_completions.d)
add_custom_command(TARGET kiln POST_BUILD
  COMMAND kiln manual > ${share}/man/man1/kiln.1
  COMMAND kiln completions bash > ${share}/bash-completion/completions/kiln
  COMMAND kiln completions zsh > ${share}/zsh/vendor-completions/_kiln
  COMMAND kiln completions fish > ${share}/fish/vendor_completions.d/kiln.fish)

function(find_system_file variable name)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(NORMAL_PATH path)
  set(${variable} ${path} PARENT_SCOPE)
endfunction()

# All that an executable holds besides its program, as one object file. It includes the
# start-up files and the C++ library, so that `kiln build` needs no compiler.
add_executable(kiln-runtime executable/ExecutableMain.cpp executable/CpuCheck.cpp)
set_target_properties(kiln-runtime PROPERTIES SUFFIX .o RUNTIME_OUTPUT_DIRECTORY ${support_directory})
target_link_options(kiln-runtime PRIVATE -r -Wl,--no-gc-sections -Wl,--strip-debug
                    -Wl,--script=${CMAKE_CURRENT_SOURCE_DIR}/executable/Runtime.ld)
# Sections stay apart, so that a build can drop the parts that its program does not use.
target_link_options(kiln-runtime PRIVATE -Wl,--unique
                    -Wl,--script=${CMAKE_CURRENT_SOURCE_DIR}/executable/Libraries.ld)
foreach(part ${KILN_PARTS})
  target_link_options(kiln-runtime PRIVATE -Wl,-u,kilnPart_${part})
endforeach()
target_link_libraries(kiln-runtime PRIVATE kiln_jit)
foreach(name crt1.o libstdc++.a libgcc.a libgcc_eh.a libc_nonshared.a)
  find_system_file(path ${name})
  target_link_libraries(kiln-runtime PRIVATE ${path})
endforeach()

# What `--static` links in place of the shared C library. libm.a itself is only a linker script.
file(MAKE_DIRECTORY ${support_directory}/static)
foreach(name crti.o crtn.o libc.a libm.a libgcc.a libgcc_eh.a)
  find_system_file(path ${name})
  if(name STREQUAL libm.a)
    file(READ ${path} script)
    string(REGEX MATCH "/[^ ]*libm-[0-9.]*a" path "${script}")
  endif()
  file(COPY_FILE ${path} ${support_directory}/static/${name} ONLY_IF_DIFFERENT)
endforeach()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)
file(GLOB build_sources CONFIGURE_DEPENDS build/*.cpp)
add_executable(kiln-build ${build_sources})
set_target_properties(kiln-build PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${support_directory})
# An installed tree may have its own LLVM. An old-style path also serves what that library loads.
set_target_properties(kiln-build PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
target_link_options(kiln-build PRIVATE -Wl,--disable-new-dtags -Wl,--build-id)
target_link_libraries(kiln-build PRIVATE kiln_check kiln_llvm lldELF lldCommon)
