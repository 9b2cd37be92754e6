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

int64_t savedRegister(uint32_t index) { return sizeof(Generator) + offsets::word(index); }

} // namespace

void GraphBuilder::translate(const insn::LoadResumeState &instruction) {
  Node *coroutine = frame->newTarget;
  Join resumeState(*this);
  resumeState.addIf(hasType(coroutine, types::Undefined), integer(0));
  Node *position = resumeState.finish(
      load(Width::Length32, heapId(heaps::Rare), coroutine, offsetof(Generator, state)));
  frame->registers[instruction.coroutine] = coroutine;
  frame->registers[instruction.state] = boxInt(position);
}

Node *GraphBuilder::translate(const insn::NewCoroutine &) {
  return callHelper(Helper::NewCoroutine, {frame->callee, frame->receiver});
}

void GraphBuilder::translate(const insn::Suspend &instruction) {
  if (frame->liveFrame != nullptr) {
    exit(ExitReason::LoopDone, stateAt(*frame, frame->offset));
    return;
  }
  Node *coroutine = reg(instruction.coroutine);
  RegisterSet live = frame->flow->liveBefore(nextOffset());
  for (uint32_t i = 0; i < frame->registers.size(); ++i)
    if (live.contains(i))
      store(Width::Value, heapId(heaps::Rare), coroutine, savedRegister(i), reg(i));
  HeapId heap = heapId(heaps::Rare);
  static_assert(sizeof(SuspendKind) == 2);
  store(Width::I32, heap, coroutine, offsetof(Generator, state), integer(instruction.state));
  store(Width::U16, heap, coroutine, offsetof(Generator, suspendKind), integer(instruction.kind));
  store(Width::U8, heap, coroutine, offsetof(Generator, status),
        integer(static_cast<int64_t>(Generator::Status::Suspended)));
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
    if (live.contains(i))
      frame->registers[i] = load(Width::Value, heap, coroutine, savedRegister(i));
  frame->registers[instruction.value] =
      load(Width::Value, heap, coroutine, offsetof(Generator, sentValue));
  frame->registers[instruction.mode] =
      boxInt(load(Width::I32, heap, coroutine, offsetof(Generator, resumeMode)));
}

} // namespace kiln::ir
