//===- Coroutines.cpp - Suspending and resuming ---------------------------===//
//
// Only the live registers are saved and restored. They go to the same places as the
// interpreter's, so a coroutine may change tiers between two resumptions.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/object/Generator.h"

namespace kiln::ir {
namespace {

/// Larger coroutines are made by the runtime.
constexpr uint32_t kMaxInlineRegisters = 24;

int64_t savedRegister(uint32_t index) { return sizeof(Generator) + offsets::word(index); }

} // namespace

std::optional<Reg> GraphBuilder::resumeStateRegister() const {
  if (!frame->record->isCoroutine())
    return std::nullopt;
  return Reg{frame->image.instruction(*frame->record, 0).as<insn::LoadResumeState>().state};
}

bool GraphBuilder::isResuming() const {
  std::optional<Reg> state = resumeStateRegister();
  // Where it is dead, it is undefined.
  return state && !reg(*state)->isConstant(Value::kUndefined) &&
         !reg(*state)->isConstant(std::bit_cast<int64_t>(Value::int32(0)));
}

void GraphBuilder::translate(const insn::LoadResumeState &instruction) {
  Node *coroutine = frame->newTarget;
  Node *position = tagged(Value::int32(0));
  if (frame->caller != nullptr && !frame->isResumed && frame->record->isGenerator)
    // Whatever resumes it may be unable to inline it.
    compilation.noteGenericCall(frame->function);
  if (frame->isResumed) {
    position = load(Width::Value, heapId(heaps::Rare), coroutine, offsetof(Generator, position));
    position->types = position->predicted = types::Int32;
  } else if (frame->caller == nullptr) {
    Join state(*this);
    state.addIf(hasType(coroutine, types::Undefined), integer(0));
    position = boxInt(state.finish(
        load(Width::Length32, heapId(heaps::Rare), coroutine, offsetof(Generator, position))));
  }
  frame->registers[instruction.coroutine] = coroutine;
  frame->registers[instruction.state] = position;
}

/// A switch on the state has a case for each that can get there, and for no other but 0.
void GraphBuilder::dispatchResumption(const insn::Switch &instruction) {
  std::span<const uint32_t> targets = frame->image.list(instruction.targets);
  bool mayBeZero = !frame->isResumed || frame->offset != sizeof(insn::LoadResumeState);
  Node *index = sub(toIndex(reg(instruction.value), types::Int32), integer(instruction.first));
  std::vector<Block *> cases = switchOn(index, targets.size() - (mayBeZero ? 0 : 1));
  for (size_t i = 0; i < targets.size(); ++i) {
    block = cases[i];
    frame->registers[instruction.value] =
        tagged(Value::int32(instruction.first + static_cast<int32_t>(i)));
    addEdge(*frame, targets[i]);
  }
  frame->registers[instruction.value] = tagged(Value::int32(0));
  block = mayBeZero ? cases.back() : nullptr;
}

Node *GraphBuilder::translate(const insn::NewCoroutine &) {
  Node *coroutine = nullptr;
  if (frame->record->registerCount <= kMaxInlineRegisters && !frame->record->isGenerator)
    coroutine =
        allocateCoroutine(load(Width::Word, kAnyHeap, runtimeAddress(*this),
                               offsetof(Runtime, mainRealm) + offsetof(Realm, asyncFunctionHeader)),
                          callHelper(Helper::NewPromise, {}, types::OtherObject));
  else if (frame->record->registerCount <= kMaxInlineRegisters)
    coroutine = allocateGenerator();
  return coroutine != nullptr
             ? coroutine
             : callHelper(Helper::NewCoroutine, {frame->callee}, types::OtherObject);
}

Node *GraphBuilder::allocateCoroutine(Node *header, Node *asyncState) {
  std::vector<Node *> words{header,
                            integer(0),
                            frame->callee,
                            asyncState,
                            undefined(),
                            tagged(Generator::encode(Generator::Status::Running)),
                            tagged(Value::int32(0)),
                            integer(frame->record->registerCount)};
  static_assert(sizeof(Generator) == 8 * sizeof(Value));
  words.resize(words.size() + frame->record->registerCount, undefined());
  return allocate(words, types::OtherObject);
}

Node *GraphBuilder::resolveAsyncFunction(Node *coroutine, Node *value) {
  Node *promise = load(Width::Value, kAnyHeap, coroutine, offsetof(Generator, asyncState));
  promise->types = promise->predicted = types::OtherObject;
  callHelper(Helper::ResolvePromise, {promise, value});
  return promise;
}

void GraphBuilder::finishIfResumed(const Activation &activation) {
  if (activation.isResumed)
    storeField(activation.newTarget, offsetof(Generator, encodedStatus), heapId(heaps::Rare),
               tagged(Generator::encode(Generator::Status::Done)));
}

void GraphBuilder::translate(const insn::Suspend &instruction) {
  if (frame->liveFrame != nullptr) {
    exit(ExitReason::LoopDone, stateAt(*frame, frame->offset));
    return;
  }
  Node *coroutine = reg(instruction.coroutine);
  // One barrier serves all the stores, but would make an inlined generator escape.
  auto save = [&](int64_t offset, Node *value) {
    bool isThere = value->is(Op::Load) && value->inputs[0] == coroutine && value->imm == offset;
    if (!isThere && frame->caller != nullptr)
      storeField(coroutine, offset, heapId(heaps::Rare), value);
    else if (!isThere)
      store(Width::Value, heapId(heaps::Rare), coroutine, offset, value);
  };
  RegisterSet live = frame->flow->liveBefore(nextOffset());
  for (uint32_t i = 0; i < frame->registers.size(); ++i)
    if (live.contains(i) && i != instruction.coroutine)
      save(savedRegister(i), reg(i));
  save(offsetof(Generator, position), tagged(Value::integer(instruction.state)));
  save(offsetof(Generator, encodedStatus),
       tagged(Generator::encode(Generator::statusAt(static_cast<SuspendKind>(instruction.kind)))));
  if (frame->caller != nullptr) {
    returnToCaller(reg(instruction.value), /*isDone=*/false);
    return;
  }
  // A collection changes this byte unseen.
  Node *gcState = loadAnew(Width::U8, add(coroutine, integer(Cell::kGcStateOffset)));
  Join barrier(*this);
  barrier.addIf(invert(equal(both(gcState, integer(gc_state::kWatchStores)), integer(0))),
                BranchHint::Unlikely, [&] {
                  callHelper(Helper::Remember, {coroutine});
                  return undefined();
                });
  barrier.finish(undefined());
  terminate(make(Op::Return, {reg(instruction.value)}));
}

void GraphBuilder::translate(const insn::Resume &instruction) {
  Node *coroutine = reg(instruction.coroutine);
  HeapId heap = heapId(heaps::Rare);
  RegisterSet live = frame->flow->liveBefore(frame->offset);
  for (uint32_t i = 0; i < frame->registers.size(); ++i)
    if (live.contains(i) && i != instruction.coroutine)
      frame->registers[i] = load(Width::Value, heap, coroutine, savedRegister(i));
  frame->registers[instruction.value] =
      load(Width::Value, heap, coroutine, offsetof(Generator, sentValue));
  frame->registers[instruction.mode] =
      frame->isResumed
          ? tagged(Value::int32(static_cast<int32_t>(ResumeMode::Next)))
          : boxInt(load(Width::I32, heap, coroutine, offsetof(Generator, encodedStatus)));
}

} // namespace kiln::ir
