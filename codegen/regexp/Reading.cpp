//===- Reading.cpp - The position, and the characters around it -----------===//

#include "codegen/regexp/MatcherBuilder.h"

namespace kiln::regexp {
namespace {

constexpr char32_t kFirstLead = 0xD800;
constexpr char32_t kFirstTrail = 0xDC00;
constexpr char32_t kSurrogatesEnd = 0xE000;

} // namespace

ir::Node *MatcherBuilder::past(Node *address, int64_t units) {
  return add(address, integer(units * kind.unitSize()));
}

ir::Node *MatcherBuilder::past(Node *address, Node *units) {
  return add(address, kind.isWide ? add(units, units) : units);
}

ir::Node *MatcherBuilder::indexOf(Node *address) {
  return emit(ir::Op::Shr, {sub(address, begin), integer(kind.isWide ? 1 : 0)});
}

void MatcherBuilder::moveTo(Node *address, int32_t available) {
  path.at = {.base = address, .available = available, .next = anything};
}

void MatcherBuilder::advance(int32_t units) {
  path.at = {.base = path.at.base,
             .offset = path.at.offset + units,
             .available = std::max(path.at.available - units, 0),
             .next = anything};
}

ir::Node *MatcherBuilder::loadUnit(Node *address, int32_t offset) {
  return load(kind.isWide ? Width::U16 : Width::U8, kSubjectHeap, address,
              offset * kind.unitSize());
}

ir::Node *MatcherBuilder::nextUnit() {
  if (path.at.unit == nullptr)
    path.at.unit = loadUnit(path.at.base, path.at.offset);
  return path.at.unit;
}

ir::Node *MatcherBuilder::loadRegister(int32_t index) {
  return load(Width::I32, kRegisterHeap, registers, index * int64_t{sizeof(int32_t)});
}

void MatcherBuilder::storeRegister(int32_t index, Node *value) {
  store(Width::I32, kRegisterHeap, registers, index * int64_t{sizeof(int32_t)}, value);
}

void MatcherBuilder::requireLength(int32_t pc) {
  int32_t length = flow[pc].minLength;
  if (!path.at.next.has(Filter::kAtEnd))
    path.at.available = std::max(path.at.available, 1);
  int32_t usedHere = code[pc].op == Op::Unit || code[pc].op == Op::Set ? 1 : code[pc].b;
  if (path.at.available >= std::min(usedHere, length))
    return;
  require(less(past(path.at.base, path.at.offset + length - 1), end));
  path.at.available = length;
}

ir::Node *MatcherBuilder::isAtStart() {
  // The base itself is always within the subject.
  return path.at.offset > 0 ? boolean(false) : equal(cursor(), begin);
}

ir::Node *MatcherBuilder::isNextIn(const CharacterClass &members) {
  const Filter &next = path.at.next;
  Node *isMember = tests.contains(members, nextUnit(), next);
  if (path.at.available > 0 || !next.has(Filter::kAtEnd))
    return isMember;
  return members.filter.has(Filter::kAtEnd) ? either(equal(cursor(), end), isMember)
                                            : both(less(cursor(), end), isMember);
}

/// Filter::kAtEnd stands for the start of the subject.
ir::Node *MatcherBuilder::isPreviousIn(const CharacterClass &members) {
  Node *isMember = tests.contains(members, loadUnit(path.at.base, path.at.offset - 1), anything);
  return members.filter.has(Filter::kAtEnd) ? either(isAtStart(), isMember)
                                            : both(invert(isAtStart()), isMember);
}

ir::Node *MatcherBuilder::splitsPair(Node *address) {
  Node *isTrail = tests.inRange(loadUnit(address), kFirstTrail, kSurrogatesEnd);
  Node *followsLead = tests.inRange(loadUnit(address, -1), kFirstLead, kFirstTrail);
  return both(both(isTrail, followsLead), both(less(begin, address), less(address, end)));
}

std::pair<ir::Node *, ir::Node *> MatcherBuilder::readCodePoint(Node *address, bool isBackward) {
  int32_t step = isBackward ? -1 : 1;
  Node *unit = loadUnit(address, isBackward ? -1 : 0);
  Node *beyond = past(address, step);
  Block *done = newLabel(2);
  unless(invert(tests.inRange(unit, kFirstLead, kSurrogatesEnd)), [&] {
    unless(splitsPair(beyond), [&] { jumpWith(done, {unit, beyond}); });
    Node *upper = emit(ir::Op::Shl, {loadUnit(beyond, -1), integer(10)});
    Node *sum = add(upper, loadUnit(beyond));
    jumpWith(done, {add(sum, integer(0x10000 - (int64_t{kFirstLead} << 10) - kFirstTrail)),
                    past(beyond, step)});
  });
  jumpWith(done, {unit, beyond});
  block = done;
  return {done->phis[0], done->phis[1]};
}

void MatcherBuilder::consume(const Instruction &instruction) {
  CharacterClass members(program, instruction);
  if (!readsPairs(instruction) && !instruction.isBackward) {
    requireNextIn(members);
    return advance(1);
  }
  if (!readsPairs(instruction)) {
    Node *previous = past(path.at.base, path.at.offset - 1);
    require(isPreviousIn(members));
    return moveTo(previous);
  }
  if (instruction.isBackward)
    require(invert(isAtStart()));
  else
    requireNextIn(~Filter::of({Filter::kAtEnd}));
  auto [c, beyond] = readCodePoint(cursor(), instruction.isBackward);
  require(tests.contains(members, c, anything));
  moveTo(beyond, std::max(path.at.available - 2, 0));
}

} // namespace kiln::regexp
