set(expected
  ":6:1: error: a builtin must be a plain function"
  ":7:1: error: a number function must return double, and take as many doubles as its length"
  ":8:1: error: a builtin cannot take 'const char \\*'"
  ":9:1: error: a builtin cannot return 'long'"
  ":10:1: error: 'Pure' is neither a result nor an effect")
list(JOIN expected ".*" pattern)
add_test(NAME generator/bad-declarations
  COMMAND kiln-scan-builtins ${CMAKE_CURRENT_SOURCE_DIR}/bad-declarations.cc unused.tsv
          -I${PROJECT_SOURCE_DIR})
set_tests_properties(generator/bad-declarations PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
