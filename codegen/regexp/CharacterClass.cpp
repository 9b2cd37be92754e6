//===- CharacterClass.cpp - What one step of a matcher accepts ------------===//

#include "codegen/regexp/CharacterClass.h"

namespace kiln::regexp {

CharacterClass::CharacterClass(const Filter &filter) : filter(filter) {
  if (filter.has(Filter::kWide))
    wide = {Filter::kWide, kEnd};
}

CharacterClass::CharacterClass(const Filter &filter, std::u32string wide)
    : filter(filter & ~Filter::of({Filter::kWide})), wide(std::move(wide)) {
  if (!this->wide.empty())
    this->filter.add(Filter::kWide);
}

CharacterClass::CharacterClass(const Program &program, const Instruction &instruction) {
  const CharacterSet &set = program.view(program.sets)[instruction.a];
  filter = set.filter;
  // No code unit lies past U+FFFF, so a range that gets there may as well go on.
  char32_t end = instruction.readsCodePoints ? kEnd : 0x10000;
  for (char32_t bound : program.view(program.bounds).subspan(set.firstBound, set.boundCount)) {
    if (bound >= end) {
      if (wide.size() % 2 == 1)
        wide += kEnd;
      break;
    }
    wide += std::max<char32_t>(bound, Filter::kWide);
  }
  *this = {filter, wide};
}

CharacterClass CharacterClass::lineTerminators() {
  return {Filter::of({'\n', '\r'}), {0x2028, 0x202A}};
}

CharacterClass CharacterClass::operator~() const {
  std::u32string bounds = char32_t{Filter::kWide} + wide + kEnd;
  if (bounds[bounds.size() - 2] == kEnd)
    bounds.resize(bounds.size() - 2);
  if (!bounds.empty() && bounds[1] == Filter::kWide)
    bounds.erase(0, 2);
  return {~filter, bounds};
}

CharacterClass CharacterClass::without(const Filter &other) const {
  return {filter & ~other, other.has(Filter::kWide) ? U"" : wide};
}

} // namespace kiln::regexp
