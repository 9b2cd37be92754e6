//===- Search.cpp - Finds the places at which to attempt a match ----------===//

#include "codegen/regexp/MatcherBuilder.h"

namespace kiln::regexp {
/// A failed attempt restores the groups, but for those that any match sets again.
void MatcherBuilder::clearGroups() {
  std::vector<bool> isAlwaysSet(program.groupCount);
  for (const Instruction &instruction : code)
    if (instruction.op == Op::SaveForGood)
      isAlwaysSet[instruction.a / 2] = true;
  for (uint32_t group = 1; group < program.groupCount; ++group)
    if (!isAlwaysSet[group])
      store(Width::Word, kRegisterHeap, registers, group * 2 * sizeof(int32_t), integer(-1));
}

void MatcherBuilder::emitAttempt(Node *start, int32_t available, Block *failure) {
  if (kind.isWide && program.isUnicode && search != nullptr)
    unless(invert(splitsPair(start)), [&] { jump(failure); });
  path = {.top = load(Width::Word, kStackHeap, stack, offsetof(BacktrackStack, first))};
  moveTo(start, available);
  emitScope(0, static_cast<int32_t>(code.size()) - 1, failure);
  if (block == nullptr)
    return;
  storeRegister(0, indexOf(start));
  storeRegister(1, cursorIndex());
  finishWith(Outcome::Matched);
}

void MatcherBuilder::searchAfter(Node *address) {
  unless(less(address, end), [&] { finishWith(Outcome::Failed); });
  jumpWith(search, {past(address, 1)});
}

ir::Node *MatcherBuilder::probe(std::span<const Probe> probes, Node *address) {
  Node *passed = integer(-1);
  for (const Probe &each : probes)
    passed = both(passed, tests.scan(each, address));
  return passed;
}

void MatcherBuilder::emitSteppingSearch(Node *from) {
  search = enterLabel({from});
  Node *start = search->phis[0];
  int32_t minLength = flow[0].minLength;
  if (minLength != 0)
    unless(lessEqual(past(start, minLength), end), [&] { finishWith(Outcome::Failed); });
  Block *failure = newLabel(0);
  emitAttempt(start, minLength, failure);
  block = failure;
  searchAfter(start);
}

/// Probes a block of sixteen starts at a time, and attempts those that pass.
void MatcherBuilder::emitProbingSearch(Node *from, std::span<const Probe> probes) {
  std::span<const Probe> leading = probes.first(std::min(probes.size(), Probe::kLeadingCount));
  std::span<const Probe> later = probes.subspan(leading.size());
  int32_t minLength = std::max(flow[0].minLength, program.minLength);
  bool exemptsStart = std::ranges::count(code, Op::Start, &Instruction::op) != 0 ||
                      std::ranges::count(probes, -1, &Probe::offset) != 0;

  // Their phis are the block, and the mask of its starts that are left.
  Block *pick = newLabel(2);
  Block *attempt = newLabel(3);
  Block *exhausted = newLabel(0);
  search = newLabel(1);
  if (exemptsStart)
    unless(less(begin, from),
           [&] { jumpWith(attempt, {past(from, 1 - ByteSet::kBlockSize), integer(0), from}); });
  jumpWith(search, {from});

  block = search;
  Node *at = search->phis[0];
  auto requireRoom = [&](Node *start) {
    // A probe says nothing about the end of the subject.
    unless(less(past(start, std::max(minLength, 1) - 1), end), [&] { jump(exhausted); });
  };
  auto requireAny = [&](Node *mask, Node *probed) {
    unless(invert(equal(mask, integer(0))),
           [&] { jumpWith(search, {past(probed, ByteSet::kBlockSize)}); });
    return mask;
  };
  requireRoom(at);
  Node *passed = requireAny(probe(leading, at), at);
  if (!later.empty())
    passed = requireAny(both(passed, probe(later, at)), at);
  jumpWith(pick, {at, passed});

  block = pick;
  Node *mask = pick->phis[1];
  Node *start = past(pick->phis[0], emit(ir::Op::TrailingZeros, {mask}));
  requireRoom(start);
  jumpWith(attempt, {pick->phis[0], both(mask, add(mask, integer(-1))), start});

  block = attempt;
  Block *failure = newLabel(0);
  emitAttempt(attempt->phis[2], exemptsStart ? 0 : minLength, failure);
  block = failure;
  if (minLength == 0)
    unless(less(attempt->phis[2], end), [&] { finishWith(Outcome::Failed); });
  jumpWith(pick, {attempt->phis[0], requireAny(attempt->phis[1], attempt->phis[0])});

  block = exhausted;
  if (minLength == 0)
    jumpWith(attempt, {end, integer(0), end});
  else
    finishWith(Outcome::Failed);
}

} // namespace kiln::regexp
