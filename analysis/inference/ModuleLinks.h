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

/// Where the value of an import comes from.
struct ImportSource {
  enum class Kind : uint8_t {
    /// The unit variable `slot` of an ES module.
    Variable,
    Namespace,
    /// `module.exports` of a CommonJS file, or its property `name`.
    Exports,
    Property,
  };
  Kind kind;
  uint32_t unit;
  uint32_t slot = kNone;
  std::string name = {};
};

/// By the unit and slot of each import that leads to one of the units.
using ImportSources = std::map<std::pair<uint32_t, uint32_t>, ImportSource>;

/// It agrees with linking at run time, in any program that links.
ImportSources traceImports(const ProgramImages &images, const ModuleLinks &links);

inline const VariableRecord &unitVariableOf(Image image, uint32_t slot) {
  return image.variable(image.header().unitScope.firstVariable + slot);
}

/// kNone unless a request of the ES module `unit` is for one of the units.
uint32_t requestedUnit(const ProgramImages &images, const ModuleLinks &links, uint32_t unit,
                       uint32_t request);

} // namespace kiln
