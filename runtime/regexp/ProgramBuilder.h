//===- ProgramBuilder.h - Analyses a program's instructions, and lays it out -===//
#pragma once

#include "runtime/regexp/Program.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kiln::regexp {

class ProgramBuilder {
public:
  /// `ranges` holds the first character of each range of the set, and the one past its last.
  int32_t addSet(const std::u32string &ranges);
  /// Fills in the rest of `program`, and gives its words.
  std::vector<uint64_t> finish(Program program);

  std::vector<Instruction> code;
  std::vector<char16_t> text;

private:
  /// An instruction, and how many characters it has matched so far.
  using Thread = std::pair<int32_t, int32_t>;

  Filter filterAt(int32_t pc) const;
  void computeFilters();
  bool advanceThreads(std::vector<Thread> &threads, Probe &next) const;
  const Instruction &firstTest() const;
  std::optional<Probe> probeBefore(const Filter &starts) const;
  Filter findLaterStarts() const;
  std::vector<Probe> chooseProbes(const Filter &starts, int32_t &minLength) const;
  bool repeatsWithoutChoice(int32_t start) const;
  int32_t findFirstRun() const;

  std::vector<Filter> filters;
  std::vector<CharacterSet> sets;
  std::vector<Filter> lowBytesOfSets;
  std::map<std::u32string, int32_t> setsByRanges;
  std::vector<char32_t> bounds;
};

} // namespace kiln::regexp
