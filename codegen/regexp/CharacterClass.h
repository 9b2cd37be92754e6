//===- CharacterClass.h - What one step of a matcher accepts --------------===//
#pragma once

#include "runtime/regexp/Program.h"

#include <string>

namespace kiln::regexp {

/// A Filter that also tells the characters past Latin-1 apart.
class CharacterClass {
public:
  static constexpr char32_t kEnd = 0x110000;

  /// Filter::kWide stands for all of those characters.
  CharacterClass(const Filter &filter);
  /// The set of an instruction that has one.
  CharacterClass(const Program &program, const Instruction &instruction);
  static CharacterClass lineTerminators();

  CharacterClass operator~() const;
  CharacterClass operator|(const Filter &narrow) const { return {filter | narrow, wide}; }
  CharacterClass without(const Filter &other) const;
  /// Whether the filter says it all.
  bool isExact() const { return wide.empty() || (wide[0] == Filter::kWide && wide[1] == kEnd); }

  /// It has kWide if `wide` is not empty.
  Filter filter;
  /// The first character of each range from U+0100 on, and the one past its last.
  std::u32string wide;

private:
  CharacterClass(const Filter &filter, std::u32string wide);
};

} // namespace kiln::regexp
