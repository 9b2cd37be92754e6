//===- Pattern.h - The syntax tree of a regular expression ----------------===//
//
// Character sets stay symbolic here, so that checking a literal needs none of
// Unicode's tables but the names of its properties.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::regexp {

using Flags = uint8_t;
/// Flag i is the letter i of kFlagLetters.
enum : Flags {
  kHasIndices = 1,
  kGlobal = 2,
  kIgnoreCase = 4,
  kMultiline = 8,
  kDotAll = 16,
  kUnicode = 32,
  kUnicodeSets = 64,
  kSticky = 128,
  /// Either makes a character a code point.
  kAnyUnicode = kUnicode | kUnicodeSets,
};
inline constexpr std::string_view kFlagLetters = "dgimsuvy";

std::optional<Flags> parseFlags(std::u16string_view text);

inline constexpr uint32_t kUnbounded = INT32_MAX;

/// One of ICU's UProperty values, and the value that it must have.
struct UnicodeProperty {
  /// Properties of ECMAScript's that ICU has no number for.
  enum : int32_t { kAny = -1, kAscii = -2, kAssigned = -3 };
  int32_t property = 0;
  int32_t value = 0;

  bool holdsStrings() const;
};

/// For `\p{name=value}`, or `\p{name}` if `value` is null.
std::optional<UnicodeProperty> findProperty(const std::string &name, const std::string *value);

struct Term {
  enum class Kind : uint8_t {
    Sequence,
    Alternation,
    /// A capturing group, numbered `low`.
    Group,
    Lookahead,
    Lookbehind,
    /// From `low` to `high` times.
    Repeat,
    Start,
    End,
    WordBoundary,
    /// To the group `low`, or to those named `name`.
    Backreference,
    // The rest are sets of characters and, with the `v` flag, strings.
    /// From `low` to `high`. A single character is a range too.
    Range,
    Dot,
    Digit,
    Space,
    Word,
    Property,
    Union,
    Intersection,
    Subtraction,
    /// One alternative of `\q{...}`, whose characters are the children.
    String,
  };

  Kind kind;
  /// Those in force here, after modifiers.
  Flags flags = 0;
  bool isNegated = false;
  bool isLazy = false;
  bool mayMatchEmpty = false;
  bool mayHoldStrings = false;
  uint32_t low = 0;
  uint32_t high = 0;
  /// The groups inside a Repeat.
  uint32_t firstGroup = 0;
  uint32_t endGroup = 0;
  UnicodeProperty property = {};
  std::u16string name = {};
  /// Indices into Pattern::terms.
  std::vector<uint32_t> children = {};

  bool isSet() const { return kind >= Kind::Range; }
  bool isCharacter() const { return kind == Kind::Range && low == high; }
};

struct Pattern {
  /// Null if the pattern is valid.
  const char *error = nullptr;
  Flags flags = 0;
  std::vector<Term> terms;
  uint32_t root = 0;
  /// For each group, from the whole match on. Empty for a group that has no name.
  std::vector<std::u16string> groupNames;
  bool hasNamedGroups = false;
  bool hasBackreferences = false;
};

/// It uses no stack below `stackLimit`.
Pattern parsePattern(std::u16string_view source, Flags flags, uintptr_t stackLimit);

/// "/source/flags"
std::string spell(std::u16string_view source, Flags flags);
/// "Invalid regular expression: /source/flags: error"
std::string describeError(std::u16string_view source, Flags flags, const char *error);

} // namespace kiln::regexp
