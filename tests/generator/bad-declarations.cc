// Each of these breaks a rule of the scanner; CMakeLists.txt lists what it must say.
#include "runtime/builtins/Annotations.h"

namespace kiln {

KILN_METHOD("Math", "hidden", 1) static double hidden(double x);
KILN_METHOD("Math", "short", 2) double tooFewParameters(double x);
KILN_METHOD("Math", "text", 1) bool takesText(const char *text);
KILN_METHOD("Math", "wide", 0) long returnsLong();
KILN_METHOD("Math", "typo", 0, Pure) bool unknownEffect();

} // namespace kiln
