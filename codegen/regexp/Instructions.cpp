//===- Instructions.cpp - The code of each instruction but runs -----------===//

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/regexp/MatcherBuilder.h"
#include "runtime/regexp/Subject.h"

#include <cstring>

namespace kiln::regexp {
namespace {

/// With fewer alternatives, testing one after another is as fast as a table.
constexpr size_t kMinPreselected = 5;

} // namespace

/// Compares as many bytes at a time as it can. The last piece may overlap the one before.
void MatcherBuilder::emitText(std::span<const char16_t> text) {
  if (text.size() == 1 && text[0] < Filter::kWide) {
    requireNextIn(Filter::of({text[0]}));
    return advance(1);
  }
  std::vector<uint8_t> bytes;
  for (char16_t unit : text) {
    if (!kind.isWide && unit >= Filter::kWide)
      return fail();
    bytes.push_back(unit);
    if (kind.isWide)
      bytes.push_back(unit >> 8);
  }
  auto size = static_cast<int32_t>(bytes.size());
  int32_t piece = std::min<int32_t>(std::bit_floor(bytes.size()), sizeof(uint64_t));
  static constexpr Width kWidths[] = {Width::U8, Width::U16, Width::U32, Width::Word};
  Width width = kWidths[std::countr_zero<uint32_t>(piece)];
  for (int32_t done = 0; done < size; done += piece) {
    int32_t offset = std::min(done, size - piece);
    int64_t expected = 0;
    std::memcpy(&expected, &bytes[offset], piece);
    require(
        equal(load(width, kSubjectHeap, path.at.base, path.at.offset * kind.unitSize() + offset),
              integer(expected)));
  }
  advance(static_cast<int32_t>(text.size()));
}

void MatcherBuilder::emitWordBoundary(int32_t pc) {
  requireNextIn(filters[pc]);
  CharacterClass words(program, code[pc]);
  auto requirePrevious = [&](bool nextIsWord) {
    require(isPreviousIn(nextIsWord == code[pc].isNegated ? words : ~words));
    goTo(pc + 1);
  };
  unlessNextIn(words, [&] { requirePrevious(false); });
  requirePrevious(true);
}

/// `from` and `to` are the bounds of a group that is not empty.
void MatcherBuilder::compareWithGroup(const Instruction &instruction, Node *from, Node *to) {
  if (instruction.ignoresCase || instruction.isBackward || readsPairs(instruction)) {
    BackreferenceKind how{kind.isWide, instruction.isBackward, instruction.readsCodePoints,
                          instruction.ignoresCase};
    Node *helper = ir::addressOf(
        *this, {CodeSymbol::Kind::Helper, static_cast<uint32_t>(Helper::MatchBackreference)});
    Node *call = make(ir::Op::Call, {helper, begin, end, cursorIndex(), from, to,
                                     word32(std::bit_cast<uint32_t>(how))});
    call->rep = ir::Rep::Int;
    Node *index = emit(call);
    require(lessEqual(integer(0), index));
    return moveTo(past(begin, index));
  }
  Node *stop = past(cursor(), sub(to, from));
  require(lessEqual(stop, end));
  Block *loop = enterLabel({cursor(), past(begin, from)});
  require(equal(loadUnit(loop->phis[0]), loadUnit(loop->phis[1])));
  Node *next = past(loop->phis[0], 1);
  unless(equal(next, stop), [&] { jumpWith(loop, {next, past(loop->phis[1], 1)}); });
  moveTo(stop);
}

void MatcherBuilder::emitBackreference(int32_t pc) {
  Node *from = loadRegister(code[pc].a * 2);
  Node *to = loadRegister(code[pc].a * 2 + 1);
  // As a rare path, a call leaves the other values their registers.
  auto [hasText, isEmpty] =
      branch(both(lessEqual(integer(0), from), less(from, to)),
             code[pc].ignoresCase ? ir::BranchHint::Unlikely : ir::BranchHint::None);
  block = isEmpty;
  Path kept = path;
  goTo(pc + 1);
  block = hasText;
  path = std::move(kept);
  compareWithGroup(code[pc], from, to);
  goTo(pc + 1);
}

/// At the first of many alternatives, lets the next character pick the first that may match.
void MatcherBuilder::skipHopelessAlternatives(int32_t pc) {
  struct Alternative {
    int32_t pc;
    Filter starts;
  };
  std::vector<Alternative> alternatives;
  Filter left = path.at.next & filters[pc];
  for (int32_t at = pc;; at = code[at].b) {
    bool isLast = code[at].op != Op::Split || code[at].b < code[at].a || code[at].a <= at ||
                  (at != pc && flow[at].startsLoop) || alternatives.size() == UINT8_MAX - 1;
    Filter starts = left & filters[isLast ? at : code[at].a];
    if (!starts.empty())
      alternatives.push_back({at, starts});
    if (isLast)
      break;
    left = left & ~starts;
    isPreselected[at] = true;
  }
  if (alternatives.size() < kMinPreselected)
    return;

  std::array<uint8_t, Filter::kAtEnd + 1> cases{};
  cases.fill(alternatives.size());
  for (size_t i = 0; i < alternatives.size(); ++i)
    alternatives[i].starts.forEach([&](uint32_t next) { cases[next] = i; });
  Node *next = tests.clamp(nextUnit());
  if (path.at.available == 0 && path.at.next.has(Filter::kAtEnd))
    next = select(less(cursor(), end), next, integer(Filter::kAtEnd));
  std::vector<Block *> targets = switchOn(tests.lookUp(cases, next), alternatives.size());
  block = targets.back();
  fail();
  Path kept = path;
  for (size_t i = alternatives.size(); i-- > 0;) {
    block = targets[i];
    path = kept;
    path.at.next = alternatives[i].starts;
    if (alternatives[i].pc != pc)
      goTo(alternatives[i].pc);
  }
}

void MatcherBuilder::emitSplit(int32_t pc) {
  const Instruction &split = code[pc];
  if (!isPreselected[pc])
    skipHopelessAlternatives(pc);
  unlessNextIn(filters[split.a], [&] {
    if (path.at.next.overlaps(filters[split.b]))
      goTo(split.b);
    else
      fail();
  });
  if (block != nullptr && path.at.next.overlaps(filters[split.b]) && !flow[split.a].cannotFail) {
    defer({path.at.base}, [&](Values values) {
      path.at.base = values[0];
      goTo(split.b);
    });
    path.hasChoices = true;
  }
  goTo(split.a);
}

void MatcherBuilder::emitCount(int32_t pc) {
  const Instruction &counter = code[pc];
  Node *count = add(loadRegister(counter.a), integer(1));
  setRegister(pc, counter.a, count);
  if (counter.c != INT32_MAX)
    unless(less(count, integer(counter.c)),
           [&] { goTo(std::max(code[pc + 1].a, code[pc + 1].b)); });
  if (counter.b != 0)
    unless(counter.b == counter.c ? boolean(false) : lessEqual(integer(counter.b), count),
           [&] { goTo(pc + 2); });
  goTo(pc + 1);
}

/// The body is a scope of its own, which is never gone back into. If it matches, the entries that
/// undo its groups are made anew.
void MatcherBuilder::emitLook(int32_t pc) {
  const Instruction &look = code[pc];
  std::map<int32_t, Node *> oldValues;
  for (const Instruction &inner : code.subspan(pc, look.a - pc))
    for (auto [index, last] = restoredRegisters(inner); index < last; ++index)
      if (static_cast<uint32_t>(index) < program.groupCount * 2 && !oldValues.contains(index))
        oldValues[index] = flow[pc].isInLoop ? loadRegister(index) : nullptr;

  Path outside = path;
  Block *failure = newLabel(0);
  emitScope(pc + 1, look.a - 1, failure);
  auto leave = [&](bool hasMatched) { hasMatched == look.isNegated ? fail() : goTo(look.a); };
  if (block != nullptr) {
    path = outside;
    for (auto [index, old] : oldValues)
      deferRestore(index, old);
    leave(true);
  }
  block = failure;
  path = std::move(outside);
  leave(false);
}

void MatcherBuilder::emitInstruction(int32_t pc) {
  const Instruction &instruction = code[pc];
  const Filter atEdge = Filter::of({Filter::kAtEnd});
  switch (instruction.op) {
  case Op::Unit: {
    requireLength(pc);
    auto unit = static_cast<char16_t>(instruction.a);
    emitText({&unit, 1});
    break;
  }
  case Op::Text:
    requireLength(pc);
    emitText(program.view(program.text).subspan(instruction.a, instruction.b));
    break;
  case Op::Set:
    requireLength(pc);
    consume(instruction);
    break;
  case Op::GreedyRun:
  case Op::PossessiveRun:
  case Op::LazyRun:
    emitRun(pc);
    break;
  case Op::Start:
    require(isAtStart());
    break;
  case Op::LineStart:
    require(isPreviousIn(CharacterClass::lineTerminators() | atEdge));
    break;
  case Op::End:
    requireNextIn(atEdge);
    break;
  case Op::LineEnd:
    requireNextIn(CharacterClass::lineTerminators() | atEdge);
    break;
  case Op::Save:
    setRegister(pc, instruction.a, cursorIndex());
    break;
  case Op::SaveForGood:
    storeRegister(instruction.a, cursorIndex());
    break;
  case Op::Clear:
    for (int32_t index = instruction.a; index < instruction.b; ++index)
      setRegister(pc, index, integer(-1));
    break;
  case Op::CheckProgress: {
    Node *isNeeded = instruction.c > 0 ? less(loadRegister(instruction.b), integer(instruction.c))
                                       : boolean(false);
    require(either(invert(equal(cursorIndex(), loadRegister(instruction.a))), isNeeded));
    break;
  }
  case Op::Backreference:
    return emitBackreference(pc);
  case Op::WordBoundary:
    return emitWordBoundary(pc);
  case Op::Jump:
    return goTo(instruction.a);
  case Op::Split:
    return emitSplit(pc);
  case Op::Count:
    return emitCount(pc);
  case Op::Look:
    return emitLook(pc);
  case Op::EndLook:
  case Op::Match:
    // They end a scope.
    __builtin_unreachable();
  }
  goTo(pc + 1);
}

} // namespace kiln::regexp
