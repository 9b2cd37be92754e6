# Gathers licence notices from the Debian packages that kiln is built with, so that they match the
# versions that are linked.

function(append_notice text_variable title body)
  string(REPEAT "=" 80 rule)
  set(${text_variable} "${${text_variable}}\n${rule}\n${title}\n${rule}\n\n${body}" PARENT_SCOPE)
endfunction()

# Appends the notice of each package, then the common licences that those only refer to. The terms
# of Debian's own packaging files are left out, since none of that is linked.
function(append_package_notices text_variable)
  set(text "${${text_variable}}")
  set(licences "")
  foreach(package ${ARGN})
    file(READ /usr/share/doc/${package}/copyright notice)
    string(REGEX REPLACE "\nFiles: +debian/\\*\n([^\n]+\n)*" "" notice "${notice}")
    append_notice(text "From the Debian package ${package}" "${notice}")
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" named "${notice}")
    list(APPEND licences ${named})
  endforeach()
  list(REMOVE_DUPLICATES licences)
  foreach(licence ${licences})
    if(EXISTS ${licence})
      file(READ ${licence} terms)
      append_notice(text ${licence} "${terms}")
    endif()
  endforeach()
  set(${text_variable} "${text}" PARENT_SCOPE)
endfunction()
