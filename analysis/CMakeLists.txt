file(GLOB_RECURSE facts_sources CONFIGURE_DEPENDS facts/*.cpp)
add_library(kiln_facts STATIC ${facts_sources})
target_link_libraries(kiln_facts PUBLIC kiln_frontend kiln_runtime)

file(GLOB_RECURSE analysis_sources CONFIGURE_DEPENDS inference/*.cpp)
add_library(kiln_analysis STATIC ${analysis_sources})
target_link_libraries(kiln_analysis PUBLIC kiln_facts)

# The JSON library reports errors by exceptions.
file(GLOB profile_sources CONFIGURE_DEPENDS profile/*.cpp)
add_library(kiln_profile STATIC ${profile_sources})
target_compile_options(kiln_profile PRIVATE -fexceptions -Wno-deprecated-declarations
                       -Wno-missing-field-initializers)
target_link_libraries(kiln_profile PUBLIC kiln_facts)

file(GLOB_RECURSE lint_sources CONFIGURE_DEPENDS lint/*.cpp)
add_library(kiln_lint STATIC ${lint_sources})
target_compile_options(kiln_lint PRIVATE -fexceptions --embed-dir=${PROJECT_SOURCE_DIR})
# Debian 12's std::stable_sort calls a function that it deprecates.
target_compile_options(kiln_lint PRIVATE -Wno-deprecated-declarations)
target_compile_definitions(kiln_lint PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_lint PUBLIC kiln_analysis kiln_profile)
file(STRINGS lint/report/Rules.def rules REGEX "^KILN_RULE")
list(TRANSFORM rules REPLACE "^[^\"]*\"([^\"]*)\".*" "docs/rules/\\1.md")
list(TRANSFORM rules PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE pages)
list(TRANSFORM rules REPLACE ".+" "#embed \"\\0\" suffix(, 0, )\n")
string(CONCAT embeds ${rules})
file(CONFIGURE OUTPUT RulePages.inc CONTENT "${embeds}")
target_include_directories(kiln_lint PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
depend_on_embedded(lint/report/Rules.cpp ${CMAKE_CURRENT_SOURCE_DIR}/lint/report/Rules.def ${pages})
file(GLOB page_parts lint/report/page.*)
depend_on_embedded(lint/report/JsonFormats.cpp ${page_parts})
