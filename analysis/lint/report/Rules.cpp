//===- Rules.cpp - The pages that --explain prints ------------------------===//

#include "analysis/lint/report/Rules.h"

namespace kiln::lint {
namespace {

/// In the order of the rules, each ended by a null byte.
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kPages[] = {
#embed "docs/rules/type-change.md" suffix(, 0, )
#embed "docs/rules/shape-divergence.md" suffix(, 0, )
#embed "docs/rules/late-property.md" suffix(, 0, )
#embed "docs/rules/delete-property.md" suffix(, 0, )
#embed "docs/rules/polymorphic-operator.md" suffix(, 0, )
#embed "docs/rules/megamorphic-access.md" suffix(, 0, )
#embed "docs/rules/holey-array.md" suffix(, 0, )
#embed "docs/rules/sparse-array.md" suffix(, 0, )
#embed "docs/rules/element-kind-change.md" suffix(, 0, )
#embed "docs/rules/out-of-bounds-read.md" suffix(, 0, )
#embed "docs/rules/array-like.md" suffix(, 0, )
#embed "docs/rules/dynamic-scope.md" suffix(, 0, )
#embed "docs/rules/closure-per-instance.md" suffix(, 0, )
#embed "docs/rules/allocation-in-loop.md" suffix(, 0, )
#embed "docs/rules/deopt.md" suffix(, 0, )
};

} // namespace

std::string_view explanationOf(Rule rule) {
  std::string_view page = kPages;
  for (size_t i = 0; i < static_cast<size_t>(rule); ++i)
    page = page.end() + 1;
  return page;
}

} // namespace kiln::lint
