//===- ModuleLinks.h - Which unit of a program loads which ----------------===//
#pragma once

#include "analysis/facts/Facts.h"

#include <set>

namespace kiln {

struct ModuleLinks {
  /// By a unit and the source position of a static import or a call of `require`.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> loads;
  /// Units that are also loaded in other ways, such as by `import()`.
  std::set<uint32_t> loadedByOthers;
};

} // namespace kiln
