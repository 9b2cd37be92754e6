//===- Backtracking.cpp - Pending entries, and their frames on the stack --===//
//
// A frame holds the values of a list, then its place in Scope::frames. Each takes a word.
//
//===----------------------------------------------------------------------===//

#include "codegen/regexp/MatcherBuilder.h"

namespace kiln::regexp {
namespace {

/// More would not stay in the processor's registers.
constexpr size_t kMaxListValues = 4;
constexpr int64_t kStackWord = 8;

} // namespace

void MatcherBuilder::jumpWithList(Block *label, Values extra) {
  std::vector<Node *> values{path.top};
  values.insert(values.end(), path.values.begin(), path.values.end());
  values.insert(values.end(), extra.begin(), extra.end());
  jumpWith(label, values);
}

MatcherBuilder::Values MatcherBuilder::resumeAt(Block *label) {
  block = label;
  path.top = label->phis[0];
  path.at.unit = nullptr;
  std::copy_n(label->phis.begin() + 1, path.values.size(), path.values.begin());
  return Values(label->phis).subspan(1 + path.values.size());
}

void MatcherBuilder::fail() {
  if (path.pending != nullptr)
    jumpWithList(path.pending->resume);
  else if (path.mayHaveFrames)
    jumpWith(scope->dispatch, {path.top});
  else
    jumpWith(scope->failure, {});
}

void MatcherBuilder::makeRoomFor(size_t count) {
  if (path.values.size() + count > kMaxListValues)
    spill();
}

void MatcherBuilder::spill() {
  Pending *entry = std::exchange(path.pending, nullptr);
  if (entry == nullptr)
    return;
  if (entry->frame == kNone) {
    entry->frame = scope->frames.size();
    scope->frames.push_back(entry);
  }
  std::vector<Node *> words = std::exchange(path.values, {});
  words.push_back(integer(entry->frame));
  int64_t size = std::ssize(words) * kStackWord;
  path.top = add(path.top, integer(size));
  Node *limit = load(Width::Word, kStackHeap, stack, offsetof(BacktrackStack, end));
  unless(lessEqual(path.top, limit), [&] { jump(stackFull); });
  for (int64_t offset = -size; Node *word : words)
    store(Width::Word, kStackHeap, path.top, std::exchange(offset, offset + kStackWord), word);
  path.mayHaveFrames = true;
}

void MatcherBuilder::forgetChoices() { path = {.at = path.at, .top = scope->bottom}; }

void MatcherBuilder::deferRestore(int32_t index, Node *old) {
  auto restore = [&](Values values) {
    storeRegister(index, values.empty() ? integer(-1) : values[0]);
    fail();
  };
  if (old != nullptr)
    defer({old}, restore);
  else
    defer({}, restore);
}

void MatcherBuilder::setRegister(int32_t pc, int32_t index, Node *value) {
  // Outside loops a register is set once. One that is not a group's is always set before it is
  // read, so it matters only to the choices of earlier rounds.
  bool isGroup = static_cast<uint32_t>(index) < program.groupCount * 2;
  if (!flow[pc].cannotFail && (isGroup || (flow[pc].isInLoop && path.hasChoices)))
    deferRestore(index, flow[pc].isInLoop ? loadRegister(index) : nullptr);
  storeRegister(index, value);
}

void MatcherBuilder::emitDispatch() {
  block = scope->dispatch;
  Node *top = block->phis[0];
  if (scope->frames.empty())
    return jump(scope->failure);
  unless(invert(equal(top, scope->bottom)), [&] { jump(scope->failure); });
  std::vector<Block *> cases{block};
  if (scope->frames.size() > 1)
    cases = switchOn(load(Width::Word, kStackHeap, top, -kStackWord), scope->frames.size() - 1);
  for (const Pending *entry : scope->frames) {
    block = cases[entry->frame];
    int64_t size = std::ssize(entry->resume->phis) * kStackWord;
    std::vector<Node *> values{add(top, integer(-size))};
    while (values.size() < entry->resume->phis.size())
      values.push_back(
          load(Width::Word, kStackHeap, values[0], (std::ssize(values) - 1) * kStackWord));
    jumpWith(entry->resume, values);
  }
}

void MatcherBuilder::emitScope(int32_t first, int32_t last, Block *failure) {
  Scope inner{.bottom = path.top, .failure = failure, .dispatch = newLabel(1)};
  Scope *outer = std::exchange(scope, &inner);
  forgetChoices();
  goTo(first);
  for (int32_t pc = first; pc < last; ++pc) {
    gather(pc);
    if (block == nullptr)
      continue;
    if (flow[pc].startsLoop)
      enterLoop(pc);
    emitInstruction(pc);
  }
  gather(last);
  Block *matched = block;
  emitDispatch();
  block = matched;
  scope = outer;
}

} // namespace kiln::regexp
