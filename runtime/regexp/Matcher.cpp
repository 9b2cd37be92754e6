//===- Matcher.cpp - Runs a compiled regular expression -------------------===//

#include "runtime/regexp/Matcher.h"

#include "frontend/source/Unicode.h"
#include "runtime/regexp/Subject.h"

#include <cstdlib>

namespace kiln::regexp {
namespace {

using Entry = BacktrackStack::Entry;

constexpr size_t kUsualStackSize = 1 << 10;
/// Machine code starts over each time, so the steps are large.
constexpr size_t kStackGrowth = 8;
constexpr size_t kKeptStackSize = 1 << 16;
constexpr size_t kMaxStackSize = 1 << 25;
/// In Entry::limit: the entry was made by a Split.
constexpr int32_t kIsChoice = -1;

template <typename Char> class Matcher : Subject<Char> {
public:
  Matcher(const Program &program, std::span<const Char> subject, int32_t *registers,
          BacktrackStack &stack)
      : Subject<Char>{subject.data(), static_cast<int32_t>(subject.size())}, program(program),
        code(program.view(program.instructions).data()),
        filters(program.view(program.filters).data()), sets(program.view(program.sets).data()),
        registers(registers), stack(stack) {}

  Outcome search(int32_t start, bool isSticky);

private:
  using Base = Subject<Char>;
  using Base::chars, Base::length, Base::kIsWide, Base::splitsPair, Base::read, Base::readBackward;

  /// What a Filter is asked about.
  uint32_t nextAt(int32_t position) const {
    return position == length ? Filter::kAtEnd : std::min<uint32_t>(chars[position], Filter::kWide);
  }
  bool contains(const CharacterSet &set, char32_t c) const {
    if (!kIsWide || c < set.latin1.size())
      return set.latin1[c];
    auto bounds = program.view(program.bounds).subspan(set.firstBound, set.boundCount);
    return (std::ranges::upper_bound(bounds, c) - bounds.begin()) % 2 == 1;
  }
  bool isWordAt(const CharacterSet &words, int32_t position) const {
    return position >= 0 && position < length && contains(words, chars[position]);
  }

  bool passesBoundary(const Instruction &boundary, int32_t position) const {
    const CharacterSet &words = sets[boundary.a];
    return (isWordAt(words, position - 1) != isWordAt(words, position)) != boundary.isNegated;
  }
  bool reachesFirstRun(int32_t start) const {
    return std::all_of(code, code + program.firstRun, [&](const Instruction &instruction) {
      return instruction.op != Op::WordBoundary || passesBoundary(instruction, start);
    });
  }

  // These give a position, or kNoMatch.
  int32_t matchText(const Instruction &instruction, int32_t position) const;
  int32_t matchSet(const Instruction &instruction, int32_t position) const;
  int32_t matchBackreference(const Instruction &instruction, int32_t position) const;
  int32_t skipRun(const Instruction &run, int32_t position, int32_t maxCount) const;
  int32_t matchMinimum(const Instruction &run, int32_t position) const;
  int32_t shrinkRun(const Instruction &run, int32_t position, int32_t limit) const;
  int32_t growRun(const Instruction &run, int32_t position, int32_t limit) const;
  int32_t findCandidate(int32_t from) const;

  uint32_t probeBlock(int32_t from) const;

  Entry *commitLook(Entry *top, int32_t look, int32_t &position) const;
  Entry *abandonLook(Entry *top, int32_t look) const;
  Outcome matchAt(int32_t start);

  const Program &program;
  const Instruction *code;
  const Filter *filters;
  const CharacterSet *sets;
  int32_t *registers;
  BacktrackStack &stack;
};

template <typename Char>
[[gnu::always_inline]] inline int32_t Matcher<Char>::matchText(const Instruction &instruction,
                                                               int32_t position) const {
  if (instruction.b > length - position)
    return kNoMatch;
  const char16_t *text = program.view(program.text).data() + instruction.a;
  for (int32_t i = 0; i < instruction.b; ++i)
    if (chars[position + i] != text[i])
      return kNoMatch;
  return position + instruction.b;
}

template <typename Char>
[[gnu::always_inline]] inline int32_t Matcher<Char>::matchSet(const Instruction &instruction,
                                                              int32_t position) const {
  if (position == (instruction.isBackward ? 0 : length))
    return kNoMatch;
  char32_t c = instruction.isBackward ? readBackward(position, instruction.readsCodePoints)
                                      : read(position, instruction.readsCodePoints);
  return contains(sets[instruction.a], c) ? position : kNoMatch;
}

template <typename Char>
int32_t Matcher<Char>::matchBackreference(const Instruction &instruction, int32_t position) const {
  int32_t from = registers[instruction.a * 2];
  int32_t to = registers[instruction.a * 2 + 1];
  if (from < 0 || to < 0)
    return position;
  return Base::matchBackreference(
      position, from, to,
      {kIsWide, instruction.isBackward, instruction.readsCodePoints, instruction.ignoresCase});
}

/// Moves over as many of the run's characters as there are, up to `maxCount`.
template <typename Char>
[[gnu::always_inline]] inline int32_t
Matcher<Char>::skipRun(const Instruction &run, int32_t position, int32_t maxCount) const {
  const CharacterSet &set = sets[run.a];
  if (kIsWide && run.readsCodePoints) {
    for (int32_t next = position; maxCount > 0 && next < length && contains(set, read(next, true));
         --maxCount)
      position = next;
    return position;
  }
  int32_t end = position + std::min(maxCount, length - position);
  while (end - position >= ByteSet::kBlockSize) {
    int32_t count = std::countr_one(set.certain.testBlock(chars + position));
    position += count;
    if (count == ByteSet::kBlockSize)
      continue;
    if (chars[position] < ByteSet::kLast || !contains(set, chars[position]))
      return position;
    while (position < end && chars[position] >= ByteSet::kLast && contains(set, chars[position]))
      ++position;
  }
  while (position < end && contains(set, chars[position]))
    ++position;
  return position;
}

template <typename Char>
[[gnu::always_inline]] inline int32_t Matcher<Char>::matchMinimum(const Instruction &run,
                                                                  int32_t position) const {
  const CharacterSet &set = sets[run.a];
  for (int32_t count = run.b; count > 0; --count)
    if (position == length || !contains(set, read(position, run.readsCodePoints)))
      return kNoMatch;
  return position;
}

/// The last position from `position` back to `limit` at which what follows the run may match.
template <typename Char>
[[gnu::always_inline]] inline int32_t
Matcher<Char>::shrinkRun(const Instruction &run, int32_t position, int32_t limit) const {
  const Filter &follows = filters[&run - code + 1];
  for (; position >= limit; --position)
    if (follows.has(nextAt(position)) && !(run.readsCodePoints && splitsPair(position)))
      return position;
  return kNoMatch;
}

/// The first such position, from `position` on to `limit`.
template <typename Char>
[[gnu::always_inline]] inline int32_t
Matcher<Char>::growRun(const Instruction &run, int32_t position, int32_t limit) const {
  const Filter &follows = filters[&run - code + 1];
  const CharacterSet &set = sets[run.a];
  while (!follows.has(nextAt(position)))
    if (position >= limit || !contains(set, read(position, run.readsCodePoints)))
      return kNoMatch;
  return position;
}

/// Drops the choices made in a lookaround that has matched, but keeps what restores its groups.
template <typename Char>
Entry *Matcher<Char>::commitLook(Entry *top, int32_t look, int32_t &position) const {
  Entry *mark = top - 1;
  while (mark->pc != look || mark->limit == kIsChoice)
    --mark;
  position = mark->value;
  return std::remove_if(mark, top, [](const Entry &entry) { return entry.pc >= 0; });
}

/// Undoes a negative lookaround whose body has matched.
template <typename Char> Entry *Matcher<Char>::abandonLook(Entry *top, int32_t look) const {
  for (--top; top->pc != look || top->limit == kIsChoice; --top)
    if (top->pc < 0)
      registers[~top->pc] = top->value;
  return top;
}

#define PUSH(...)                                                                                  \
  do {                                                                                             \
    if (top == stack.end && !(top = stack.grow(top))) [[unlikely]]                                 \
      return Outcome::OutOfMemory;                                                                 \
    *top++ = {__VA_ARGS__};                                                                        \
  } while (false)
#define SET_REGISTER(index, newValue)                                                              \
  do {                                                                                             \
    PUSH(~(index), registers[index], 0);                                                           \
    registers[index] = newValue;                                                                   \
  } while (false)
/// Goes on to the next instruction if the condition holds, and otherwise backtracks.
#define REQUIRE(condition)                                                                         \
  if (!(condition))                                                                                \
    break;                                                                                         \
  ++pc;                                                                                            \
  continue

template <typename Char> Outcome Matcher<Char>::matchAt(int32_t start) {
  Entry *top = stack.first;
  int32_t position = start;
  for (int32_t pc = 0;;) {
    const Instruction &instruction = code[pc];
    switch (instruction.op) {
    case Op::Unit:
      ++position;
      REQUIRE(position <= length && chars[position - 1] == instruction.a);
    case Op::Text:
      REQUIRE((position = matchText(instruction, position)) != kNoMatch);
    case Op::Set:
      REQUIRE((position = matchSet(instruction, position)) != kNoMatch);
    case Op::Backreference:
      REQUIRE((position = matchBackreference(instruction, position)) != kNoMatch);
    case Op::PossessiveRun:
      if ((position = matchMinimum(instruction, position)) == kNoMatch)
        break;
      position = skipRun(instruction, position, instruction.c - instruction.b);
      ++pc;
      continue;
    case Op::GreedyRun: {
      int32_t limit = matchMinimum(instruction, position);
      if (limit == kNoMatch)
        break;
      position =
          shrinkRun(instruction, skipRun(instruction, limit, instruction.c - instruction.b), limit);
      if (position > limit)
        PUSH(pc, position, limit);
      REQUIRE(position != kNoMatch);
    }
    case Op::LazyRun: {
      if ((position = matchMinimum(instruction, position)) == kNoMatch)
        break;
      int32_t limit = instruction.c == INT32_MAX
                          ? length
                          : skipRun(instruction, position, instruction.c - instruction.b);
      if ((position = growRun(instruction, position, limit)) == kNoMatch)
        break;
      PUSH(pc, position, limit);
      ++pc;
      continue;
    }
    case Op::Start:
      REQUIRE(position == 0);
    case Op::LineStart:
      REQUIRE(position == 0 || unicode::isLineTerminator(chars[position - 1]));
    case Op::End:
      REQUIRE(position == length);
    case Op::LineEnd:
      REQUIRE(position == length || unicode::isLineTerminator(chars[position]));
    case Op::WordBoundary:
      REQUIRE(passesBoundary(instruction, position));
    case Op::Jump:
      pc = instruction.a;
      continue;
    case Op::Split: {
      uint32_t next = nextAt(position);
      bool mayFallBack = filters[instruction.b].has(next);
      if (filters[instruction.a].has(next)) {
        if (mayFallBack)
          PUSH(instruction.b, position, kIsChoice);
        pc = instruction.a;
        continue;
      }
      if (!mayFallBack)
        break;
      pc = instruction.b;
      continue;
    }
    case Op::Save:
      SET_REGISTER(instruction.a, position);
      ++pc;
      continue;
    case Op::SaveForGood:
      registers[instruction.a] = position;
      ++pc;
      continue;
    case Op::Clear:
      for (int32_t index = instruction.a; index < instruction.b; ++index)
        if (registers[index] >= 0)
          SET_REGISTER(index, -1);
      ++pc;
      continue;
    case Op::Count: {
      int32_t count = registers[instruction.a] + 1;
      SET_REGISTER(instruction.a, count);
      const Instruction &split = code[pc + 1];
      pc = count < instruction.b    ? pc + 2
           : count == instruction.c ? std::max(split.a, split.b)
                                    : pc + 1;
      continue;
    }
    case Op::CheckProgress:
      REQUIRE(position != registers[instruction.a] || registers[instruction.b] < instruction.c);
    case Op::Look:
      PUSH(pc, position, 0);
      ++pc;
      continue;
    case Op::EndLook:
      if (instruction.isNegated) {
        top = abandonLook(top, instruction.a);
        break;
      }
      {
        int32_t restored = 0;
        top = commitLook(top, instruction.a, restored);
        position = restored;
      }
      ++pc;
      continue;
    case Op::Match:
      registers[0] = start;
      registers[1] = position;
      return Outcome::Matched;
    }

    // Backtracks to the latest entry that offers another way.
    for (position = kNoMatch; position == kNoMatch;) {
      if (top == stack.first)
        return Outcome::Failed;
      Entry &entry = *--top;
      pc = entry.pc;
      if (entry.limit == kIsChoice) {
        position = entry.value;
      } else if (pc < 0) {
        registers[~pc] = entry.value;
      } else if (const Instruction &maker = code[pc++]; maker.op == Op::Look) {
        position = maker.isNegated ? entry.value : kNoMatch;
        pc = maker.a;
      } else {
        if (maker.op == Op::GreedyRun)
          position = shrinkRun(maker, entry.value - 1, entry.limit);
        else if (entry.value < entry.limit && (position = matchSet(maker, entry.value)) != kNoMatch)
          position = growRun(maker, position, entry.limit);
        entry.value = position;
        top += position != kNoMatch ? 1 : 0;
      }
    }
  }
}

#undef PUSH
#undef SET_REGISTER
#undef REQUIRE

/// Bit i tells whether a match may start at `from + i`. There is at least one probe.
template <typename Char>
[[gnu::always_inline]] inline uint32_t Matcher<Char>::probeBlock(int32_t from) const {
  std::span<const Probe> probes = program.view(program.probes);
  auto test = [&](const Probe &probe) {
    return probe.characters.testBlock(chars + from + probe.offset);
  };
  static_assert(Probe::kLeadingCount == 2);
  uint32_t passed = test(probes[0]) & test(probes[probes.size() > 1 ? 1 : 0]);
  for (size_t i = 2; passed != 0 && i < probes.size(); ++i)
    passed &= test(probes[i]);
  return passed;
}

/// The first position from `from` on at which a match may start.
template <typename Char> int32_t Matcher<Char>::findCandidate(int32_t from) const {
  constexpr int32_t kBlockSize = ByteSet::kBlockSize;
  if (from == 0 && filters[0].has(nextAt(0)))
    return 0;
  int32_t last = length - program.minLength;
  from = std::max(from, 1);
  if (program.probes.count == 0 || last < kBlockSize) {
    while (from <= last && !program.laterStarts.has(nextAt(from)))
      ++from;
    return from <= last ? from : kNoMatch;
  }
  for (; from <= last; from += kBlockSize) {
    // The last block overlaps the one before, so as not to read past the subject.
    int32_t block = std::min(from, last + 1 - kBlockSize);
    if (uint32_t passed = probeBlock(block) >> (from - block); passed != 0)
      return from + std::countr_zero(passed);
  }
  return kNoMatch;
}

template <typename Char> Outcome Matcher<Char>::search(int32_t start, bool isSticky) {
  // A failed attempt restores the registers, but for those that any match sets again.
  for (uint32_t i = 2; i < program.registerCount; ++i) {
    registers[i] = -1;
    asm(""); // Keeps this short loop from becoming a call of memset.
  }
  if (isSticky || program.isAnchored)
    return filters[0].has(nextAt(start)) ? matchAt(start) : Outcome::Failed;

  for (; (start = findCandidate(start)) != kNoMatch; ++start) {
    if (program.isUnicode && splitsPair(start))
      continue;
    if (Outcome outcome = matchAt(start); outcome != Outcome::Failed)
      return outcome;
    if (program.firstRun >= 0 && reachesFirstRun(start))
      start = skipRun(code[program.firstRun], start, INT32_MAX);
  }
  return Outcome::Failed;
}

} // namespace

bool BacktrackStack::enlarge() {
  size_t size = std::max<size_t>((end - first) * kStackGrowth, kUsualStackSize);
  void *grown = size <= kMaxStackSize ? std::realloc(first, size * sizeof(Entry)) : nullptr;
  if (!grown)
    return false;
  first = static_cast<Entry *>(grown);
  end = first + size;
  return true;
}

Entry *BacktrackStack::grow(Entry *top) {
  size_t used = top - first;
  return enlarge() ? first + used : nullptr;
}

void BacktrackStack::trim() {
  if (static_cast<size_t>(end - first) <= kKeptStackSize) [[likely]]
    return;
  std::free(first);
  first = end = nullptr;
}

template <typename Char>
Outcome search(const Program &program, std::span<const Char> subject, uint32_t start, bool isSticky,
               int32_t *registers, BacktrackStack &stack) {
  Outcome outcome = Matcher<Char>(program, subject, registers, stack)
                        .search(static_cast<int32_t>(start), isSticky);
  stack.trim();
  return outcome;
}

template Outcome search(const Program &, std::span<const uint8_t>, uint32_t, bool, int32_t *,
                        BacktrackStack &);
template Outcome search(const Program &, std::span<const char16_t>, uint32_t, bool, int32_t *,
                        BacktrackStack &);

} // namespace kiln::regexp
