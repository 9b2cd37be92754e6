//===- Canonicalize.h - Which characters are equal when case is ignored ---===//
#pragma once

namespace kiln::regexp {

/// ECMA-262 #sec-runtime-semantics-canonicalize-ch
char32_t canonicalize(char32_t c, bool isUnicode);

} // namespace kiln::regexp
