//===- TypeSet.cpp - Names of sets of value types -------------------------===//

#include "analysis/facts/TypeSet.h"

namespace kiln {

std::string TypeSet::toString() const {
  struct NamedSet {
    TypeSet set;
    const char *name;
  };
  // Wider sets come first, so that they absorb their members.
  static constexpr NamedSet kNames[] = {{types::Any, "Any"},
                                        {types::AnyObject, "AnyObject"},
                                        {types::Number, "Number"},
                                        {types::TypedArray, "TypedArray"},
#define KILN_TYPE(Name) {types::Name, #Name},
                                        KILN_VALUE_TYPES(KILN_TYPE)
#undef KILN_TYPE
  };
  std::string text;
  TypeSet rest = *this;
  for (const auto &[set, name] : kNames) {
    if (!set.is(rest))
      continue;
    rest = rest - set;
    text += text.empty() ? "" : "|";
    text += name;
  }
  return text.empty() ? "None" : text;
}

} // namespace kiln
