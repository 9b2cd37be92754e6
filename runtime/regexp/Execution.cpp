//===- Execution.cpp - Decides which code runs a regular expression -------===//
//
// A pattern starts in the code that the build gave it, or in the interpreter. Once it
// has taken about as long there as compiling would, the JIT compiles it.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/text/Text.h"
#include "runtime/gc/Collector.h"
#include "runtime/regexp/Compiler.h"
#include "runtime/regexp/RegExp.h"
#include "runtime/vm/Tiering.h"

namespace kiln {
namespace {

using regexp::Outcome;

// Costs, in about the time that the interpreter takes to pass one character.
constexpr int64_t kCostOfSearch = 16;
constexpr int64_t kCostOfCompiling = 20'000;
constexpr int64_t kCostOfCompilingInstruction = 3000;
constexpr int64_t kNeverCompile = INT64_MAX;

/// So many patterns keep the JIT's code, for each kind of subject. Then the oldest gives way.
constexpr size_t kMaxCompiledPatterns = 4096;

const regexp::Program &programOf(RegExpData *data) {
  return *data->program->data<regexp::Program>();
}

int64_t patienceFor(Runtime &rt, RegExpData *data) {
  if (rt.options.noJit || rt.tiering == nullptr)
    return kNeverCompile;
  return rt.options.stressJit
             ? 0
             : kCostOfCompiling + kCostOfCompilingInstruction * programOf(data).instructions.count;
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
  RegExpState &state = *regExpState;
  if (state.roots.compiled == nullptr)
    state.roots.compiled = ValueArray::create(rt, 2 * kMaxCompiledPatterns);
  Value &slot = state.roots.compiled
                    ->data()[state.compiledCounts[isWide]++ % kMaxCompiledPatterns * 2 + isWide];
  // No matcher calls program code, so none is running.
  if (auto *oldest = static_cast<RegExpData *>(slot.asCell()); !slot.isEmpty())
    matchers.release(
        std::exchange(oldest->tiers[isWide], {.patience = patienceFor(rt, oldest)}).native);
  rt.heap.store(state.roots.compiled, slot, data);
}

/// The heap is one mapping, with tables after its end. Other text must stay clear of its pages'
/// edges.
bool hasMargins(Runtime &rt, const char *begin, const char *end) {
  constexpr uintptr_t kPageSize = 4096;
  return rt.heap.collector->contains(reinterpret_cast<const Cell *>(begin)) ||
         (reinterpret_cast<uintptr_t>(begin) % kPageSize >= regexp::kMatcherMargin &&
          reinterpret_cast<uintptr_t>(end - 1) % kPageSize < kPageSize - regexp::kMatcherMargin);
}

/// Gives Outcome::OutOfMemory also if there is no machine code that can read the subject.
[[gnu::always_inline]] inline Outcome runNative(Runtime &rt, RegExpData *data, String *subject,
                                                uint32_t start) {
  bool isWide = subject->isTwoByte();
  regexp::NativeMatcher native = data->tiers[isWide].native;
  const auto *begin = static_cast<const char *>(subject->chars);
  const char *end = begin + (size_t{subject->length} << isWide);
  if (native.function == nullptr || !hasMargins(rt, begin, end)) [[unlikely]]
    return Outcome::OutOfMemory;
  return native.function(begin, end, begin + (size_t{start} << isWide), native.tables,
                         regExpState->registers.data(), &regExpState->stack);
}

Outcome interpretPattern(RegExpData *data, String *subject, uint32_t start) {
  return subject->withChars([&](auto chars) {
    return regexp::search(programOf(data), chars, start, data->has(regexp::kSticky),
                          regExpState->registers.data(), regExpState->stack);
  });
}

/// The interpreter has the last word on whether the stack is too small.
Outcome searchWithLargerStack(Runtime &rt, RegExpData *data, String *subject, uint32_t start) {
  const auto *begin = static_cast<const char *>(subject->chars);
  Outcome outcome = Outcome::OutOfMemory;
  if (hasMargins(rt, begin, begin + (size_t{subject->length} << subject->isTwoByte()))) {
    outcome = runNative(rt, data, subject, start);
    while (outcome == Outcome::OutOfMemory && regExpState->stack.enlarge())
      outcome = runNative(rt, data, subject, start);
  }
  regExpState->stack.trim();
  return outcome != Outcome::OutOfMemory ? outcome : interpretPattern(data, subject, start);
}

[[gnu::noinline]] Result<void> searchSlowly(Runtime &rt, RegExpData *data, String *subject,
                                            uint32_t start, Outcome &outcome) {
  if (!data->program)
    TRY(compileProgram(rt, data));
  RegExpData::Tier &tier = data->tiers[subject->isTwoByte()];
  bool staysPut = data->has(regexp::kSticky) || programOf(data).isAnchored;
  // What one search takes is known only afterwards, so a long subject counts in advance.
  int64_t ahead = staysPut ? 0 : subject->length - start;
  if (tier.native.function == nullptr && tier.patience <= ahead / 4)
    compileNatively(rt, data, subject->isTwoByte());
  if (tier.native.function != nullptr) {
    outcome = searchWithLargerStack(rt, data, subject, start);
  } else {
    outcome = interpretPattern(data, subject, start);
    tier.patience -=
        kCostOfSearch +
        (outcome == Outcome::Matched ? regExpState->registers[1] - int64_t{start} : ahead);
  }
  regExpState->holdsLastMatch = false;
  return outcome == Outcome::OutOfMemory ? rt.throwStackOverflow() : Result<void>();
}

} // namespace

Result<void> findMatch(Runtime &rt, RegExpData *data, String *subject, uint64_t start,
                       Groups &groups) {
  groups = {};
  if (start > subject->length)
    return {};
  if (subject->isTwoByte() && data->has(regexp::kAnyUnicode) && start > 0 &&
      subject->codePointAt(start - 1) > 0xFFFF)
    --start;
  Outcome outcome = runNative(rt, data, subject, start);
  if (outcome == Outcome::OutOfMemory) [[unlikely]]
    TRY(searchSlowly(rt, data, subject, start, outcome));
  RegExpState &state = *regExpState;
  state.holdsLastMatch = outcome == Outcome::Matched;
  if (outcome == Outcome::Failed)
    return {};
  groups.bounds = state.registers.data();
  state.roots.lastData = data;
  state.roots.lastSubject = state.roots.input = subject;
  state.lastStart = groups.start();
  return {};
}

} // namespace kiln
