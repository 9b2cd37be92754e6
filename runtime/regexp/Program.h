//===- Program.h - A compiled regular expression --------------------------===//
//
// A program is one block of bytes with no pointers, and serves both Latin-1 and
// UTF-16 subjects. It runs on a backtracking machine with a position, registers and
// a stack. The first registers hold the bounds of the groups, or -1.
//
// Each instruction has a Filter, which rules out most of the characters at which
// running from there must fail. Filters keep the machine from trying, and from
// stacking, choices that cannot succeed.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/regexp/ByteSet.h"

#include <bit>
#include <span>

namespace kiln::regexp {

enum class Op : uint8_t {
  /// The code unit `a`.
  Unit,
  /// The `b` code units at `a` in Program::text.
  Text,
  /// A character of the set `a`.
  Set,
  /// From `b` to `c` characters of the set `a`, as many as possible.
  GreedyRun,
  /// The same, where giving characters back could not help.
  PossessiveRun,
  LazyRun,
  /// The text of the group `a`, if it has matched.
  Backreference,
  Start,
  LineStart,
  End,
  LineEnd,
  /// The set `a` holds the word characters.
  WordBoundary,
  Jump,
  /// Goes to `a`, or on backtracking to `b`.
  Split,
  /// Stores the position in the register `a`.
  Save,
  /// The same, where backtracking need not restore the register.
  SaveForGood,
  /// Sets the registers from `a` to before `b` to -1.
  Clear,
  /// Steps the counter `a`, which starts at -1. Below `b` it goes on to the body, two instructions
  /// ahead; at `c` it takes the way out of the Split between them; otherwise it goes to that Split.
  Count,
  /// Fails if the position is that in the register `a`, unless the counter `b` is below `c`.
  CheckProgress,
  /// Starts a lookaround, after which the program goes on at `a`.
  Look,
  /// Ends the lookaround that starts at `a`.
  EndLook,
  Match,
};

struct Instruction {
  Op op;
  /// It reads the characters before the position.
  bool isBackward : 1 = false;
  /// It reads a surrogate pair as one character.
  bool readsCodePoints : 1 = false;
  bool ignoresCase : 1 = false;
  bool isNegated : 1 = false;
  int32_t a = 0;
  int32_t b = 0;
  int32_t c = 0;
};

/// A set of what can come next in the subject: a Latin-1 character, kWide or kAtEnd.
class Filter {
public:
  static constexpr uint32_t kWide = 256;
  static constexpr uint32_t kAtEnd = 257;

  static Filter everything() { return between(0, kAtEnd + 1); }
  static Filter of(std::initializer_list<uint32_t> members) {
    Filter filter;
    for (uint32_t member : members)
      filter.add(member);
    return filter;
  }
  /// From `first` to before `end`.
  static Filter between(uint32_t first, uint32_t end) {
    auto below = [](int64_t bit) {
      return bit <= 0 ? 0 : bit >= 64 ? ~uint64_t{0} : (uint64_t{1} << bit) - 1;
    };
    Filter filter;
    for (int64_t start = 0; uint64_t &word : filter.words) {
      word = below(end - start) & ~below(first - start);
      start += 64;
    }
    return filter;
  }

  bool empty() const { return *this == Filter(); }
  /// These two need a member.
  uint32_t first() const {
    uint32_t i = 0;
    while (words[i] == 0)
      ++i;
    return i * 64 + std::countr_zero(words[i]);
  }
  uint32_t last() const {
    uint32_t i = words.size() - 1;
    while (words[i] == 0)
      --i;
    return i * 64 + std::bit_width(words[i]) - 1;
  }
  bool has(uint32_t next) const { return ((words[next / 64] >> (next % 64)) & 1) != 0; }
  void add(uint32_t next) { words[next / 64] |= uint64_t{1} << (next % 64); }
  uint32_t size() const {
    uint32_t count = 0;
    for (uint64_t word : words)
      count += std::popcount(word);
    return count;
  }
  template <typename Visit> void forEach(Visit &&visit) const {
    for (uint32_t i = 0; i < words.size(); ++i)
      for (uint64_t word = words[i]; word != 0; word &= word - 1)
        visit(i * 64 + std::countr_zero(word));
  }
  Filter operator|(Filter other) const {
    for (size_t i = 0; i < words.size(); ++i)
      other.words[i] |= words[i];
    return other;
  }
  Filter operator&(Filter other) const {
    for (size_t i = 0; i < words.size(); ++i)
      other.words[i] &= words[i];
    return other;
  }
  Filter operator~() const {
    Filter others = everything();
    for (size_t i = 0; i < words.size(); ++i)
      others.words[i] &= ~words[i];
    return others;
  }
  bool operator==(const Filter &) const = default;
  bool overlaps(const Filter &other) const { return !(*this & other).empty(); }

private:
  std::array<uint64_t, 5> words{};
};

struct CharacterSet {
  std::array<bool, 256> latin1;
  Filter filter;
  /// Its members below ByteSet::kLast.
  ByteSet certain;
  /// In Program::bounds: where membership changes, from U+0100 on.
  uint32_t firstBound;
  uint32_t boundCount;
};

/// Any match has one of these characters at this distance from its start, but for a match at the
/// very start of the subject.
struct Probe {
  /// One that lets more characters through is not worth its time.
  static constexpr uint32_t kMaxSize = 224;
  /// So many are always made together: one alone passes too often for a branch to be predictable.
  static constexpr size_t kLeadingCount = 2;

  Filter filter;
  /// The low bytes of its code units, which tell more about UTF-16 if they are few.
  Filter lowBytes = Filter::everything();
  ByteSet characters;
  int32_t offset = 0;
};

struct Program {
  /// `count` records that start `offset` bytes into the program.
  template <typename T> struct Table {
    uint32_t offset;
    uint32_t count;
  };
  template <typename T> std::span<const T> view(Table<T> table) const {
    return {reinterpret_cast<const T *>(reinterpret_cast<const char *>(this) + table.offset),
            table.count};
  }

  Table<Instruction> instructions;
  Table<Filter> filters;
  Table<CharacterSet> sets;
  Table<char32_t> bounds;
  Table<char16_t> text;
  Table<Probe> probes;
  /// What a match can start with, after the very start of the subject.
  Filter laterStarts;
  /// Counts the whole match.
  uint32_t groupCount;
  uint32_t registerCount;
  /// No such match is shorter, and every probe has a smaller offset.
  int32_t minLength;
  /// The unbounded run that a match starts with, or -1. If the rest fails after that run, it also
  /// fails for any later start within the run.
  int32_t firstRun;
  /// A match may not start inside a surrogate pair.
  bool isUnicode;
  /// It can match only at the start of the subject.
  bool isAnchored;
};

} // namespace kiln::regexp
