# ICU's data file is 31 MB, and the language needs three small tables of it. This cuts those out of
# the installed library and links them under the name that ICU looks for. The whole of it
# goes in lib/kiln, where the commands cut out what Intl needs.

find_library(ICU_DATA_LIBRARY libicudata.a REQUIRED)
find_program(ICUPKG icupkg HINTS /usr/sbin REQUIRED)
find_file(ICU_VERSION_HEADER unicode/uvernum.h REQUIRED)
file(STRINGS ${ICU_VERSION_HEADER} icu_version REGEX "#define U_ICU_VERSION_MAJOR_NUM")
string(REGEX MATCH "[0-9]+" icu_version ${icu_version})

set(icu_dir ${generated_dir}/icu)
set(icu_name icudt${icu_version})
file(MAKE_DIRECTORY ${icu_dir}/whole)
file(CONFIGURE OUTPUT ${icu_dir}/items.txt CONTENT "nfkc.nrm\nnfkc_cf.nrm\nuemoji.icu\n")
add_custom_command(
  OUTPUT ${icu_dir}/${icu_name}l.dat ${PROJECT_BINARY_DIR}/lib/kiln/icu.dat
  COMMAND ${CMAKE_COMMAND} -E rm -f ${icu_name}l.dat
  COMMAND ${CMAKE_AR} p ${ICU_DATA_LIBRARY} > whole/data.o
  COMMAND ${CMAKE_OBJCOPY} -O binary -j .rodata whole/data.o whole/${icu_name}l.dat
  COMMAND ${ICUPKG} -x items.txt -d . whole/${icu_name}l.dat
  COMMAND ${ICUPKG} -tl -a items.txt -s . new ${icu_name}l.dat
  COMMAND ${CMAKE_COMMAND} -E copy whole/${icu_name}l.dat ${PROJECT_BINARY_DIR}/lib/kiln/icu.dat
  COMMAND ${CMAKE_COMMAND} -E rm whole/data.o whole/${icu_name}l.dat
  DEPENDS ${ICU_DATA_LIBRARY} ${icu_dir}/items.txt
  WORKING_DIRECTORY ${icu_dir}
  COMMENT "Trimming ICU's data")

set(unicode_data_source ${icu_dir}/UnicodeData.cpp)
file(CONFIGURE OUTPUT ${unicode_data_source} @ONLY CONTENT [[
#pragma clang diagnostic ignored "-Wc23-extensions"
extern "C" alignas(16) const unsigned char @icu_name@_dat[] = {
#embed "@icu_name@l.dat"
};
]])
set_source_files_properties(${unicode_data_source} PROPERTIES
  OBJECT_DEPENDS ${icu_dir}/${icu_name}l.dat)
