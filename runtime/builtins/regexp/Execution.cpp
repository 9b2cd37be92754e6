//===- Execution.cpp - Decides which code runs a regular expression -------===//
//
// A pattern starts in the code that the build gave it, or in the interpreter. Once it
// has taken about as long there as compiling would, the JIT compiles it.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/regexp/Execution.h"

#include "runtime/builtins/text/Text.h"
#include "runtime/core/vm/Tiering.h"
#include "runtime/regexp/Compiler.h"
#include "runtime/regexp/Subject.h"

namespace kiln {
namespace {

using regexp::Outcome;

// Costs, in about the time that the interpreter takes to pass one character.
constexpr int64_t kCostOfSearch = 16;
constexpr int64_t kCostOfCompiling = 20'000;
constexpr int64_t kCostOfCompilingInstruction = 3000;
constexpr int64_t kNeverCompile = INT64_MAX;

/// The JIT's matchers, which go when their pattern does.
struct CompiledPatterns {
  /// Has a pattern once for each of its matchers.
  WeakCellList alive;
  /// gc-safe: the patterns are only compared.
  std::vector<std::pair<const Cell *, regexp::NativeMatcher>> matchers;
};
CompiledPatterns *compiledPatterns;

/// No matcher calls program code, so none is running.
void releaseDeadMatchers(Runtime &rt) {
  // A collection keeps the order of those that are left.
  auto &[alive, matchers] = *compiledPatterns;
  auto next = alive.cells.begin();
  std::erase_if(matchers, [&](const auto &entry) {
    bool isAlive = next != alive.cells.end() && *next == entry.first;
    if (isAlive)
      ++next;
    else
      rt.tiering->matchers().release(entry.second);
    return !isAlive;
  });
}

const regexp::Program &programOf(RegExpData *data) {
  return *data->program->data<regexp::Program>();
}

int64_t patienceFor(Runtime &rt, RegExpData *data) {
  if (rt.options.noJit || rt.tiering == nullptr)
    return kNeverCompile;
  int64_t cost =
      kCostOfCompiling + kCostOfCompilingInstruction * programOf(data).instructions.count;
  // A profile lists what was compiled, and a build pays the cost beforehand.
  return rt.options.stressJit ? 0 : rt.options.profileOut.empty() ? cost : cost / 8;
}

Result<void> compileProgram(Runtime &rt, RegExpData *data) {
  std::u16string source = toUtf16(data->source);
  regexp::Pattern pattern = regexp::parsePattern(source, data->flags, rt.stackLimit);
  std::vector<uint64_t> words =
      pattern.error ? std::vector<uint64_t>() : regexp::compilePattern(pattern, rt.stackLimit);
  if (words.empty())
    return rt.throwStackOverflow();
  if (pattern.hasNamedGroups) {
    ValueArray *groupNames = ValueArray::create(rt, pattern.groupNames.size());
    for (size_t i = 0; const std::u16string &name : pattern.groupNames) {
      Value value = name.empty() ? Value::undefined() : atomize(rt, String::fromUtf16(rt, name));
      rt.heap.store(groupNames, groupNames->data()[i++], value);
    }
    rt.heap.store(data, data->groupNames, groupNames);
  }
  ByteArray *program = ByteArray::create(rt, words.size() * sizeof(uint64_t));
  std::ranges::copy(words, program->data<uint64_t>());
  rt.heap.store(data, data->program, program);
  data->groupCount = programOf(data).groupCount;
  std::vector<int32_t> &registers = regExpState->registers;
  registers.resize(std::max<size_t>(registers.size(), programOf(data).registerCount));

  for (bool isWide : {false, true}) {
    data->tiers[isWide].patience = patienceFor(rt, data);
    if (rt.tiering != nullptr)
      data->tiers[isWide].native = rt.tiering->matchers().findBuilt(source, data->flags, isWide);
  }
  return {};
}

void compileNatively(Runtime &rt, RegExpData *data, bool isWide) {
  regexp::MatcherSource &matchers = rt.tiering->matchers();
  data->tiers[isWide] = {matchers.compile(programOf(data), {isWide, data->has(regexp::kSticky)},
                                          regexp::spell(toUtf16(data->source), data->flags)),
                         kNeverCompile};
  if (data->tiers[isWide].native.function == nullptr)
    return;
  if (!compiledPatterns) {
    compiledPatterns = new CompiledPatterns;
    rt.heap.addWeakList(&compiledPatterns->alive);
  }
  if (compiledPatterns->alive.cells.size() != compiledPatterns->matchers.size())
    releaseDeadMatchers(rt);
  compiledPatterns->alive.add(data);
  compiledPatterns->matchers.emplace_back(data, data->tiers[isWide].native);
}

template <typename Char>
Outcome interpretPattern(RegExpData *data, std::span<const Char> subject, uint32_t start) {
  return regexp::search(programOf(data), subject, start, data->has(regexp::kSticky),
                        regExpState->registers.data(), regExpState->stack);
}

/// The interpreter has the last word on whether the stack is too small.
template <typename Char>
Outcome searchWithLargerStack(Runtime &rt, RegExpData *data, std::span<const Char> subject,
                              uint32_t start) {
  Outcome outcome = runNative(rt, data, subject, start);
  if (hasMargins(rt, subject.data(), subject.data() + subject.size()))
    while (outcome == Outcome::OutOfMemory && regExpState->stack.enlarge())
      outcome = runNative(rt, data, subject, start);
  regExpState->stack.trim();
  return outcome != Outcome::OutOfMemory ? outcome : interpretPattern(data, subject, start);
}

template <typename Char>
[[gnu::noinline]] Result<bool> searchSlowly(Runtime &rt, RegExpData *data,
                                            std::span<const Char> subject, uint32_t start) {
  constexpr bool kIsWide = sizeof(Char) > 1;
  // The registers may move, or be overwritten before an exception.
  regExpState->holdsLastMatch = false;
  if (!data->program)
    TRY(compileProgram(rt, data));
  RegExpData::Tier &tier = data->tiers[kIsWide];
  bool staysPut = data->has(regexp::kSticky) || programOf(data).isAnchored;
  // What one search takes is known only afterwards, so a long subject counts in advance.
  int64_t ahead = staysPut ? 0 : std::ssize(subject) - start;
  if (tier.native.function == nullptr && tier.patience <= ahead / 4)
    compileNatively(rt, data, kIsWide);
  Outcome outcome = tier.native.function != nullptr
                        ? searchWithLargerStack(rt, data, subject, start)
                        : interpretPattern(data, subject, start);
  if (outcome == Outcome::OutOfMemory)
    return rt.throwStackOverflow();
  bool hasMatched = outcome == Outcome::Matched;
  tier.patience -=
      kCostOfSearch + (hasMatched ? regExpState->registers[1] - int64_t{start} : ahead);
  return hasMatched;
}

} // namespace

Result<bool> searchAnyhow(Runtime &rt, RegExpData *data, String *subject, uint32_t start) {
  if (!subject->isTwoByte())
    return searchSlowly(rt, data, std::span(subject->latin1Chars(), subject->length), start);
  std::span units(subject->utf16Chars(), subject->length);
  regexp::Subject<char16_t> text{units.data(), static_cast<int32_t>(units.size())};
  if (data->has(regexp::kAnyUnicode) && text.splitsPair(static_cast<int32_t>(start)))
    --start;
  Outcome outcome = runNative(rt, data, units, start);
  return outcome != Outcome::OutOfMemory ? outcome == Outcome::Matched
                                         : searchSlowly(rt, data, units, start);
}

} // namespace kiln
