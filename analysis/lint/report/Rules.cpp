//===- Rules.cpp - The pages that --explain prints ------------------------===//

#include "analysis/lint/report/Rules.h"

namespace kiln::lint {
namespace {

/// In the order of the rules, each ended by a null byte.
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kPages[] = {
#include "RulePages.inc"
};

} // namespace

std::string_view explanationOf(Rule rule) {
  std::string_view page = kPages;
  for (size_t i = 0; i < static_cast<size_t>(rule); ++i)
    page = page.end() + 1;
  return page;
}

} // namespace kiln::lint
