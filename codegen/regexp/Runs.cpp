//===- Runs.cpp - Repetitions of one character class ----------------------===//

#include "codegen/regexp/MatcherBuilder.h"

namespace kiln::regexp {
namespace {

constexpr int32_t kMaxUnrolled = 4;
/// A run of so few different characters, as one of white space, is usually short. It is over
/// before a vector instruction would have given its result.
constexpr uint32_t kMaxShortRunMembers = 9;
/// Where more may follow a run, it is given back one character at a time.
constexpr uint32_t kMaxSoughtMembers = 16;

} // namespace

/// Skips sixteen code units at a time. In UTF-16 it may stop early, at a unit from 255 on.
ir::Node *MatcherBuilder::skipBlocks(const CharacterClass &members, Node *from, Node *limit) {
  Block *done = newLabel(1);
  Block *loop = enterLabel({from});
  Node *at = loop->phis[0];
  Node *stops = tests.scan((~members).filter, at);
  unless(invert(equal(stops, integer(0))), [&] {
    Node *next = past(at, ByteSet::kBlockSize);
    unless(less(next, limit), [&] { jumpWith(done, {limit}); });
    jumpWith(loop, {next});
  });
  Node *stop = past(at, emit(ir::Op::TrailingZeros, {stops}));
  unless(lessEqual(stop, limit), [&] { jumpWith(done, {limit}); });
  jumpWith(done, {stop});
  block = done;
  return done->phis[0];
}

ir::Node *MatcherBuilder::skipUnits(const CharacterClass &members, Node *from, Node *limit) {
  Block *loop = enterLabel({past(from, -1)});
  Node *at = past(loop->phis[0], 1);
  Node *isMember = tests.contains(members, loadUnit(at), anything);
  unless(invert(both(less(at, limit), isMember)), [&] { jumpWith(loop, {at}); });
  return at;
}

std::pair<ir::Node *, ir::Node *> MatcherBuilder::skipCodePoints(const CharacterClass &members,
                                                                 Node *from, Node *count) {
  Block *done = newLabel(0);
  Block *loop = enterLabel({from, count != nullptr ? count : integer(0)});
  Node *at = loop->phis[0];
  Node *left = loop->phis[1];
  auto leave = [&] { jump(done); };
  unless(both(less(at, end), count != nullptr ? less(integer(0), left) : boolean(true)), leave);
  auto [c, beyond] = readCodePoint(at, /*isBackward=*/false);
  Node *fewer = add(left, integer(-1));
  unless(tests.contains(members, c, anything), leave);
  jumpWith(loop, {beyond, fewer});
  block = done;
  return {at, left};
}

ir::Node *MatcherBuilder::skipRun(const Instruction &run, const CharacterClass &members,
                                  int32_t count) {
  Node *at = cursor();
  bool isBounded = count != INT32_MAX;
  if (count == 0 || !members.filter.overlaps(path.at.next))
    return at;
  if (isBounded && readsPairs(run))
    return skipCodePoints(members, at, integer(count)).first;
  Node *limit = end;
  if (isBounded)
    limit = count <= path.at.available ? past(at, count)
                                       : select(less(past(at, count), end), past(at, count), end);

  Filter stops = (~members).filter & anything & ~Filter::of({Filter::kAtEnd});
  if (stops.empty())
    return limit;
  if (count > kMaxUnrolled && (members.filter & anything).size() > kMaxShortRunMembers) {
    at = skipBlocks(members, at, limit);
    Filter blurred = Filter::of({ByteSet::kLast, Filter::kWide});
    if (!kind.isWide || !stops.overlaps(blurred) || !members.filter.overlaps(blurred))
      return at;
  }
  return readsPairs(run) ? skipCodePoints(members, at, nullptr).first
                         : skipUnits(members, at, limit);
}

void MatcherBuilder::consumeMinimum(const Instruction &run) {
  if (run.b <= kMaxUnrolled) {
    for (int32_t i = 0; i < run.b; ++i)
      consume(run);
    return;
  }
  CharacterClass members(program, run);
  if (readsPairs(run)) {
    auto [stop, left] = skipCodePoints(members, cursor(), integer(run.b));
    require(equal(left, integer(0)));
    return moveTo(stop);
  }
  Node *wanted = past(cursor(), std::min(run.b, INT32_MAX - 1));
  require(equal(skipRun(run, members, std::min(run.b, INT32_MAX - 1)), wanted));
  moveTo(wanted, std::max(path.at.available - run.b, 0));
}

bool MatcherBuilder::isFirstRun(int32_t pc) const {
  return pc == program.firstRun && search != nullptr && !flow[pc].isInLoop;
}

/// Gives the last address before `from` at which one of `wanted` may be, or fails if that is not
/// `limit` or later.
ir::Node *MatcherBuilder::scanBackwards(const Filter &wanted, Node *from, Node *limit) {
  constexpr int32_t kBlockSize = ByteSet::kBlockSize;
  Block *loop = enterLabel({from});
  Node *at = loop->phis[0];
  require(less(limit, at));
  Node *found = tests.scan(wanted, at, -kBlockSize);
  unless(invert(equal(found, integer(0))), [&] { jumpWith(loop, {past(at, -kBlockSize)}); });
  Node *zeros = emit(ir::Op::LeadingZeros, {emit(ir::Op::ToWord32, {found})});
  Node *last = past(at, sub(integer(31 - kBlockSize), emit(ir::Op::ZeroExtend, {zeros})));
  require(lessEqual(limit, last));
  return last;
}

/// Tries what follows from `stop` back to the current position.
void MatcherBuilder::emitGreedyRest(int32_t pc, Node *stop) {
  makeRoomFor(2);
  Block *retry = newLabel(path.values.size() + 3);
  jumpWithList(retry, std::array{cursor(), stop});
  Values bounds = resumeAt(retry);
  defer({bounds[0], bounds[1]}, [&](Values values) {
    Node *shorter = past(values[1], -1);
    if (code[pc].c > kMaxUnrolled && filters[pc + 1].size() <= kMaxSoughtMembers)
      shorter = scanBackwards(filters[pc + 1], values[1], values[0]);
    else
      require(less(values[0], values[1]));
    jumpWithList(retry, std::array{values[0], shorter});
  });
  path.hasChoices = true;
  moveTo(bounds[1]);
  requireNextIn(filters[pc + 1]);
  if (readsPairs(code[pc]))
    require(invert(splitsPair(cursor())));
}

void MatcherBuilder::emitLazyRest(int32_t pc) {
  const Instruction &run = code[pc];
  CharacterClass members(program, run);
  bool isBounded = run.c != INT32_MAX;
  Node *limit = isBounded ? skipRun(run, members, run.c - run.b) : integer(0);
  makeRoomFor(2);
  Block *retry = newLabel(path.values.size() + 3);
  jumpWithList(retry, std::array{cursor(), limit});
  Values bounds = resumeAt(retry);
  moveTo(bounds[0]);
  if (!isBounded)
    moveTo(skipRun(run, members.without(filters[pc + 1]), INT32_MAX));

  auto takeOneMore = [&](Values values) {
    moveTo(values[0]);
    if (isBounded)
      require(less(values[0], values[1]));
    // A code point is only ruled out here by its first unit, which is enough for most.
    if (isFirstRun(pc))
      unlessNextIn(readsPairs(run) ? members.filter : members, [&] { searchAfter(values[0]); });
    consume(run);
    jumpWithList(retry, std::array{cursor(), isBounded ? values[1] : limit});
  };
  if (isBounded)
    defer({cursor(), bounds[1]}, takeOneMore);
  else
    defer({cursor()}, takeOneMore);
  path.hasChoices = true;
  requireNextIn(filters[pc + 1]);
}

void MatcherBuilder::emitRun(int32_t pc) {
  const Instruction &run = code[pc];
  requireLength(pc);
  consumeMinimum(run);
  if (block == nullptr || run.b == run.c)
    return;
  if (run.op == Op::LazyRun && flow[pc + 1].cannotFail)
    return;
  if (run.op == Op::LazyRun && flow[pc].isChoice)
    return emitLazyRest(pc);

  Node *stop = skipRun(run, {program, run}, run.c == INT32_MAX ? run.c : run.c - run.b);
  if (isFirstRun(pc) && !flow[pc + 1].cannotFail)
    defer({stop}, [&](Values values) { searchAfter(values[0]); });
  if (flow[pc].isChoice && !flow[pc + 1].cannotFail)
    emitGreedyRest(pc, stop);
  else
    moveTo(stop);
}

} // namespace kiln::regexp
