file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/llvm/")
add_library(kiln_codegen STATIC ${sources})
target_link_libraries(kiln_codegen PUBLIC kiln_facts)
target_compile_options(kiln_codegen PUBLIC -Wno-missing-field-initializers)
target_precompile_headers(kiln_codegen PRIVATE <algorithm> <cmath> <deque> <functional> <map> <memory>
                          <optional> <ranges> <set> <unordered_map> <unordered_set> ir/RuntimeAccess.h)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
file(GLOB llvm_sources CONFIGURE_DEPENDS llvm/*.cpp)
add_library(kiln_llvm STATIC ${llvm_sources})
target_include_directories(kiln_llvm SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(kiln_llvm PUBLIC kiln_codegen LLVM)
