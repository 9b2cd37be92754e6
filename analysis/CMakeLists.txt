file(GLOB_RECURSE facts_sources CONFIGURE_DEPENDS facts/*.cpp)
add_library(kiln_facts STATIC ${facts_sources})
target_link_libraries(kiln_facts PUBLIC kiln_frontend kiln_runtime)

file(GLOB_RECURSE analysis_sources CONFIGURE_DEPENDS inference/*.cpp)
add_library(kiln_analysis STATIC ${analysis_sources})
target_link_libraries(kiln_analysis PUBLIC kiln_facts)
