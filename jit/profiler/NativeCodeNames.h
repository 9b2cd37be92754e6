//===- NativeCodeNames.h - Names the code that is not a JavaScript function's -===//
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace kiln {

class RegExpJit;

/// Knows the builtins, the collector and regular expressions. It finds where the executable's own
/// functions end in its symbol table, so it names none of those if that has been stripped.
class NativeCodeNames {
public:
  static constexpr std::string_view kCollector = "(garbage collector)";

  explicit NativeCodeNames(const RegExpJit &regExps);

  /// Empty for any other code.
  std::string_view nameAt(uintptr_t address) const;

private:
  struct Range {
    uintptr_t end;
    std::string name;
  };
  std::map<uintptr_t, Range> ranges;
};

} // namespace kiln
