//===- Compiler.cpp - From a pattern to a program -------------------------===//

#include "runtime/regexp/Compiler.h"

#include "runtime/regexp/CharacterSets.h"
#include "runtime/regexp/ProgramBuilder.h"

#include <algorithm>
#include <ranges>
#include <unicode/usetiter.h>
#include <unicode/utf16.h>
#include <utility>

namespace kiln::regexp {
namespace {

using icu::UnicodeSet;
using Kind = Term::Kind;

constexpr uint32_t kMaxUnrolledSize = 24;

class Compiler {
public:
  Compiler(const Pattern &pattern, uintptr_t stackLimit)
      : pattern(pattern), stackLimit(stackLimit), isUnicode((pattern.flags & kAnyUnicode) != 0),
        registerCount(static_cast<int32_t>(pattern.groupNames.size() * 2)) {}

  std::vector<uint64_t> compile();

private:
  const Term &child(const Term &term, size_t index = 0) const {
    return pattern.terms[term.children[index]];
  }
  int32_t here() const { return static_cast<int32_t>(code.size()); }
  int32_t emit(Instruction instruction) {
    code.push_back(instruction);
    return here() - 1;
  }
  bool hasStackRoom() {
    hasOverflowed |= reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stackLimit;
    return !hasOverflowed;
  }

  Instruction withSet(Op op, const UnicodeSet &set);
  bool isSingleCharacter(const Term &term) const;
  UnicodeSet singleCharacterSet(const Term &term) const;
  void emitTerm(const Term &term);
  void emitCharacters(const UnicodeSet &set);
  void emitUnit(char16_t unit);
  void emitSetWithStrings(const Term &term);
  template <typename EmitAlternative> void emitAlternatives(size_t count, EmitAlternative emitOne);
  void emitGroup(const Term &term);
  void emitLook(const Term &term);
  void emitBackreference(const Term &term);
  uint32_t unrolledSize(const Term &term) const;
  void emitRepeat(const Term &term);
  void emitLoop(const Term &term);

  const Pattern &pattern;
  uintptr_t stackLimit;
  const bool isUnicode;
  bool hasOverflowed = false;
  bool isBackward = false;
  /// Whether a match can do without what is being emitted, or can run it again.
  bool isConditional = false;
  /// The instruction that the next code unit may join, if it is the last.
  int32_t openText = -1;
  int32_t registerCount;
  ProgramBuilder builder;
  std::vector<Instruction> &code = builder.code;
  std::vector<char16_t> &text = builder.text;
};

Instruction Compiler::withSet(Op op, const UnicodeSet &set) {
  std::u32string ranges;
  for (int32_t i = 0; i < set.getRangeCount(); ++i)
    ranges += {static_cast<char32_t>(set.getRangeStart(i)),
               static_cast<char32_t>(set.getRangeEnd(i) + 1)};
  bool meetsSurrogates =
      set.containsSome(0xD800, 0xDFFF) || set.containsSome(0x10000, UCHAR_MAX_VALUE);
  return {.op = op,
          .isBackward = isBackward,
          .readsCodePoints = isUnicode && meetsSurrogates,
          .a = builder.addSet(ranges)};
}

bool Compiler::isSingleCharacter(const Term &term) const {
  auto isPlainSet = [](const Term &each) { return each.isSet() && !each.mayHoldStrings; };
  return isPlainSet(term) ||
         (term.kind == Kind::Alternation && std::ranges::all_of(term.children, [&](uint32_t index) {
            return isPlainSet(pattern.terms[index]);
          }));
}

UnicodeSet Compiler::singleCharacterSet(const Term &term) const {
  if (term.isSet())
    return evaluateSet(pattern, term);
  UnicodeSet set;
  for (uint32_t index : term.children)
    set.addAll(evaluateSet(pattern, pattern.terms[index]));
  return set;
}

void Compiler::emitUnit(char16_t unit) {
  if (openText != here() - 1 || code.empty()) {
    openText = emit({.op = Op::Unit, .a = unit});
    return;
  }
  Instruction &last = code.back();
  if (last.op == Op::Unit) {
    text.push_back(last.a);
    last = {.op = Op::Text, .a = static_cast<int32_t>(text.size() - 1), .b = 1};
  }
  text.push_back(unit);
  ++last.b;
}

void Compiler::emitCharacters(const UnicodeSet &set) {
  UChar32 first = set.charAt(0);
  if (isBackward || set.size() != 1 || (isUnicode && U_IS_SURROGATE(first))) {
    emit(withSet(Op::Set, set));
  } else if (U_IS_BMP(first)) {
    emitUnit(first);
  } else {
    emitUnit(U16_LEAD(first));
    emitUnit(U16_TRAIL(first));
  }
}

template <typename EmitAlternative>
void Compiler::emitAlternatives(size_t count, EmitAlternative emitOne) {
  bool wasConditional = std::exchange(isConditional, true);
  std::vector<int32_t> exits;
  for (size_t i = 0; i + 1 < count; ++i) {
    int32_t split = emit({.op = Op::Split, .a = here() + 1});
    emitOne(i);
    exits.push_back(emit({.op = Op::Jump}));
    code[split].b = here();
  }
  emitOne(count - 1);
  for (int32_t exit : exits)
    code[exit].a = here();
  openText = -1;
  isConditional = wasConditional;
}

/// The longest strings are tried first, then single characters, then the empty string.
void Compiler::emitSetWithStrings(const Term &term) {
  UnicodeSet set = evaluateSet(pattern, term);
  std::vector<std::u32string> strings;
  icu::UnicodeSetIterator item(set);
  for (item.skipToStrings(); item.next();) {
    const icu::UnicodeString &string = item.getString();
    std::u32string &characters = strings.emplace_back();
    for (int32_t i = 0; i < string.length(); i = string.moveIndex32(i, 1))
      characters += static_cast<char32_t>(string.char32At(i));
    if (isBackward)
      std::ranges::reverse(characters);
  }
  set.removeAllStrings();
  // A string of one character stands for the set.
  strings.emplace_back(1, 0);
  std::ranges::sort(strings, std::greater(), &std::u32string::size);
  emitAlternatives(strings.size(), [&](size_t i) {
    if (strings[i].size() == 1)
      return emitCharacters(set);
    for (char32_t c : strings[i]) {
      UnicodeSet cases(static_cast<UChar32>(c), static_cast<UChar32>(c));
      addOtherCases(cases, term.flags);
      emitCharacters(cases);
    }
  });
}

void Compiler::emitGroup(const Term &term) {
  Op save = isConditional || pattern.hasBackreferences ? Op::Save : Op::SaveForGood;
  auto start = static_cast<int32_t>(term.low * 2);
  emit({.op = save, .a = isBackward ? start + 1 : start});
  emitTerm(child(term));
  emit({.op = save, .a = isBackward ? start : start + 1});
}

void Compiler::emitLook(const Term &term) {
  bool wasBackward = std::exchange(isBackward, term.kind == Kind::Lookbehind);
  bool wasConditional = std::exchange(isConditional, true);
  int32_t look = emit({.op = Op::Look, .isBackward = isBackward, .isNegated = term.isNegated});
  emitTerm(child(term));
  emit({.op = Op::EndLook, .isNegated = term.isNegated, .a = look});
  code[look].a = here();
  isBackward = wasBackward;
  isConditional = wasConditional;
}

/// Of the groups that share a name, at most one has matched; the rest match nothing.
void Compiler::emitBackreference(const Term &term) {
  for (uint32_t group = 1; group < pattern.groupNames.size(); ++group)
    if (term.low != 0 ? group == term.low : pattern.groupNames[group] == term.name)
      emit({.op = Op::Backreference,
            .isBackward = isBackward,
            .readsCodePoints = isUnicode,
            .ignoresCase = (term.flags & kIgnoreCase) != 0,
            .a = static_cast<int32_t>(group)});
}

/// Its terms, or more than kMaxUnrolledSize if copies of it would not be simple.
uint32_t Compiler::unrolledSize(const Term &term) const {
  if (term.isSet() || (term.kind == Kind::Repeat && isSingleCharacter(child(term))))
    return term.mayHoldStrings ? kMaxUnrolledSize + 1 : 1;
  if (term.kind != Kind::Sequence || term.children.size() > kMaxUnrolledSize)
    return kMaxUnrolledSize + 1;
  uint32_t size = 1;
  for (uint32_t index : term.children)
    size += pattern.terms[index].kind == Kind::Sequence ? kMaxUnrolledSize
                                                        : unrolledSize(pattern.terms[index]);
  return size;
}

void Compiler::emitRepeat(const Term &term) {
  const Term &body = child(term);
  if (term.high == 0)
    return;
  if (isBackward || !isSingleCharacter(body)) {
    // Rounds that are written out need no counter, and probes can see them.
    if (term.low > 1 && uint64_t{term.low} * unrolledSize(body) <= kMaxUnrolledSize) {
      for (uint32_t round = 0; round < term.low; ++round)
        emitTerm(body);
      Term rest = term;
      rest.low = 0;
      rest.high -= term.high != kUnbounded ? term.low : 0;
      return emitRepeat(rest);
    }
    bool wasConditional = std::exchange(isConditional, true);
    emitLoop(term);
    isConditional = wasConditional;
    return;
  }
  Op op = term.low == term.high ? Op::PossessiveRun : term.isLazy ? Op::LazyRun : Op::GreedyRun;
  Instruction run = withSet(op, singleCharacterSet(body));
  run.b = static_cast<int32_t>(term.low);
  run.c = static_cast<int32_t>(term.high);
  emit(run);
}

void Compiler::emitLoop(const Term &term) {
  const Term &body = child(term);
  bool isOptional = term.low == 0 && term.high == 1;
  bool isPlus = term.low == 1 && term.high == kUnbounded && !body.mayMatchEmpty;
  bool counts = !isOptional && !isPlus && (term.low != 0 || term.high != kUnbounded);
  int32_t counter = counts ? registerCount++ : 0;
  auto low = static_cast<int32_t>(term.low);

  if (counts)
    emit({.op = Op::Clear, .a = counter, .b = counter + 1});
  int32_t top = here();
  if (counts)
    emit({.op = Op::Count, .a = counter, .b = low, .c = static_cast<int32_t>(term.high)});
  std::vector<int32_t> splits;
  if (!isPlus)
    splits.push_back(emit({.op = Op::Split}));
  int32_t round = here();
  openText = -1;
  int32_t mark = body.mayMatchEmpty ? registerCount++ : 0;
  if (body.mayMatchEmpty)
    emit({.op = Op::Save, .a = mark});
  // Each round starts with its groups unset. A body that is one group sets that itself.
  uint32_t firstStale =
      term.firstGroup + (body.kind == Kind::Group && !pattern.hasBackreferences ? 1 : 0);
  if (!isOptional && firstStale < term.endGroup)
    emit({.op = Op::Clear,
          .a = static_cast<int32_t>(firstStale * 2),
          .b = static_cast<int32_t>(term.endGroup * 2)});
  emitTerm(body);
  if (body.mayMatchEmpty)
    emit({.op = Op::CheckProgress, .a = mark, .b = counter, .c = counts ? low : INT32_MIN});
  // Without a counter, the way back can make the choice itself.
  if (counts)
    emit({.op = Op::Jump, .a = top});
  else if (!isOptional)
    splits.push_back(emit({.op = Op::Split}));
  for (int32_t split : splits) {
    code[split].a = term.isLazy ? here() : round;
    code[split].b = term.isLazy ? round : here();
  }
  openText = -1;
}

void Compiler::emitTerm(const Term &term) {
  if (!hasStackRoom())
    return;
  if (term.isCharacter() && term.low < 0xD800 && (term.flags & kIgnoreCase) == 0 && !isBackward)
    return emitUnit(term.low);
  if (isSingleCharacter(term))
    return emitCharacters(singleCharacterSet(term));
  bool isMultiline = (term.flags & kMultiline) != 0;
  size_t count = term.children.size();
  switch (term.kind) {
  case Kind::Sequence:
    for (size_t i = 0; i < count; ++i)
      emitTerm(child(term, isBackward ? count - 1 - i : i));
    return;
  case Kind::Alternation:
    return emitAlternatives(count, [&](size_t i) { emitTerm(child(term, i)); });
  case Kind::Group:
    return emitGroup(term);
  case Kind::Lookahead:
  case Kind::Lookbehind:
    return emitLook(term);
  case Kind::Repeat:
    return emitRepeat(term);
  case Kind::Start:
    emit({.op = isMultiline ? Op::LineStart : Op::Start});
    return;
  case Kind::End:
    emit({.op = isMultiline ? Op::LineEnd : Op::End});
    return;
  case Kind::WordBoundary: {
    Instruction boundary =
        withSet(Op::WordBoundary, evaluateSet(pattern, {Kind::Word, term.flags}));
    boundary.isNegated = term.isNegated;
    emit(boundary);
    return;
  }
  case Kind::Backreference:
    return emitBackreference(term);
  default:
    return emitSetWithStrings(term);
  }
}

std::vector<uint64_t> Compiler::compile() {
  emitTerm(pattern.terms[pattern.root]);
  emit({.op = Op::Match});
  if (hasOverflowed)
    return {};
  return builder.finish({.groupCount = static_cast<uint32_t>(pattern.groupNames.size()),
                         .registerCount = static_cast<uint32_t>(registerCount),
                         .isUnicode = isUnicode});
}

} // namespace

std::vector<uint64_t> compilePattern(const Pattern &pattern, uintptr_t stackLimit) {
  return Compiler(pattern, stackLimit).compile();
}

} // namespace kiln::regexp
