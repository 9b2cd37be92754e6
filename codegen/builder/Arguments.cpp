//===- Arguments.cpp - Does without an arguments object that is only read -===//
//
// A VirtualObject stands for it. In an inlined call that holds the arguments themselves, and
// in a generic entry their address and count.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "frontend/bytecode/Walk.h"

namespace kiln::ir {
namespace {

/// An inlined call with more arguments makes the object, if it indexes it.
constexpr size_t kMaxSelectedArguments = 8;

bool isInMemory(const Node *arguments) {
  return static_cast<VirtualKind>(arguments->aux) == VirtualKind::ArgumentsInMemory;
}

} // namespace

Node *GraphBuilder::translate(const insn::NewArguments &) {
  std::vector<Node *> inputs{frame->callee};
  VirtualKind kind = VirtualKind::Arguments;
  if (frame->argumentPointer != nullptr) {
    inputs.insert(inputs.end(), {frame->argumentPointer, frame->argumentCount});
    kind = VirtualKind::ArgumentsInMemory;
  } else {
    inputs.insert(inputs.end(), frame->arguments.begin(), frame->arguments.end());
  }
  Node *object = graph.newNode(Op::VirtualObject, inputs, 0, static_cast<uint32_t>(kind));
  object->imm = object->id;
  object->types = object->predicted = types::Arguments;
  return frame->variant != nullptr && onlyReadsArguments() ? object : materialized(object);
}

/// Whether the arguments object of the current instruction is only measured, indexed and passed to
/// `apply`, all before its registers meet other values. Then no such object has to exist.
bool GraphBuilder::onlyReadsArguments() const {
  const FunctionRecord &record = *frame->record;
  std::vector<Reg> homes{current().as<insn::NewArguments>().dst};
  auto isHome = [&](Reg index) { return std::ranges::count(homes, index) != 0; };
  bool isSafe = frame->flow->blockAt(frame->offset) == 0 && frame->liveFrame == nullptr &&
                !frame->image.instruction(record, 0).is<insn::LoopHeader>();
  // A copy that the next instruction passes to `apply`.
  std::optional<Reg> copy;
  forEachInstruction(frame->image, record, [&](uint32_t offset, Instruction instruction) {
    std::optional<Reg> pending = std::exchange(copy, std::nullopt);
    uint32_t following = offset + instruction.size();
    instruction.forEachDef(
        [&](Reg defined) { isSafe &= !isHome(defined) || offset <= frame->offset; });
    size_t position = 0;
    instruction.forEachUse([&](Reg used) {
      size_t index = position++;
      if ((!isHome(used) && used != pending) || offset < frame->offset)
        return;
      if (!instruction.is<insn::Move>())
        isSafe &= instruction.is<insn::GetNamed>()
                      ? frame->image.utf8(instruction.as<insn::GetNamed>().name) == "length"
                  : instruction.is<insn::GetKeyed>()
                      ? index == 0 && isIndexedAt(offset)
                      : instruction.is<insn::CallMethod>() && index == 3 && isApplyAt(offset);
      else if (frame->image.instruction(record, following).is<insn::CallMethod>())
        copy = Reg{instruction.as<insn::Move>().dst};
      else if (frame->flow->blockAt(offset) == 0)
        homes.push_back(instruction.as<insn::Move>().dst);
      else
        isSafe = false;
    });
    if (pending && frame->flow->liveBefore(following).contains(*pending))
      isSafe &= instruction.as<insn::CallMethod>().dst == *pending;
  });
  return isSafe;
}

bool GraphBuilder::isIndexedAt(uint32_t offset) const {
  const SiteFacts *access = frame->variant->siteAt(offset);
  return access == nullptr || (access->inputs.size() == 2 && access->inputs[1].is(types::Number));
}

bool GraphBuilder::isApplyAt(uint32_t offset) const {
  const SiteFacts *call = frame->variant->siteAt(offset);
  if (call == nullptr)
    return true;
  const std::vector<CallTarget> &targets = call->targets;
  return targets.size() == 1 && !call->hasOtherTargets && targets[0].builtin &&
         builtinInfo(*targets[0].builtin).name == "apply";
}

/// The value, with a real object in place of arguments that are only read.
Node *GraphBuilder::materialized(Node *value) {
  if (!value->is(Op::VirtualObject))
    return value;
  return callHelper(isInMemory(value) ? Helper::NewArguments : Helper::NewArgumentsOf,
                    value->inputs, types::Arguments);
}

Node *GraphBuilder::argumentCountOf(const Node *arguments) {
  return isInMemory(arguments) ? arguments->inputs[2]
                               : integer(static_cast<int64_t>(arguments->inputs.size()) - 1);
}

/// Null if the object is needed.
Node *GraphBuilder::getArgument(const Node *arguments, Node *key) {
  if (facts == nullptr || facts->mayRunCode || predictedInput(1, key) != types::Int32)
    return nullptr;
  Node *index = toIndex(key, types::Int32);
  Node *isInside = below(index, argumentCountOf(arguments));
  if (!isInMemory(arguments) && isInside->isConstant(1))
    return arguments->inputs[index->imm + 1];
  if (arguments->inputs.size() > kMaxSelectedArguments + 1)
    return nullptr;
  guard(lessEqual(integer(0), index), ExitReason::OutOfBounds);
  guardProtector(offsetof(Protectors, arraysInheritNoElements));
  if (isInMemory(arguments)) {
    Join argument(*this);
    argument.addIf(invert(isInside), undefined());
    Node *passed = load(Width::Value, kAnyHeap, arguments->inputs[1], 0, index);
    passed->types = passed->predicted = types::Any;
    return argument.finish(passed);
  }
  Node *value = undefined();
  for (size_t i = 1; i < arguments->inputs.size(); ++i)
    value = select(equal(index, integer(static_cast<int64_t>(i) - 1)), arguments->inputs[i], value);
  return value;
}

Node *GraphBuilder::applyToArguments(Node *callee, Node *receiver, const Node *arguments) {
  const std::vector<Node *> &inputs = arguments->inputs;
  if (isInMemory(arguments))
    return callHelper(Helper::CallForward, {callee, receiver, inputs[1], inputs[2]});
  return buildCall({callee, receiver, {inputs.begin() + 1, inputs.end()}}, facts->forwardedTargets,
                   facts->hasOtherTargets || facts->hasOtherForwardedTargets);
}

Node *GraphBuilder::translate(const insn::NewMappedArguments &instruction) {
  return callHelper(
      Helper::NewMappedArguments,
      {frame->callee, frame->argumentPointer, frame->argumentCount, reg(instruction.scope)},
      types::Arguments);
}

Node *GraphBuilder::translate(const insn::NewRestArray &instruction) {
  uint32_t firstArgument = instruction.firstArgument;
  if (frame->argumentPointer != nullptr)
    return callHelper(Helper::NewRestArray,
                      {frame->argumentPointer, frame->argumentCount, integer(firstArgument)},
                      types::Array);
  std::span<Node *const> all = frame->arguments;
  std::span<Node *const> rest = all.subspan(std::min<size_t>(firstArgument, all.size()));
  Node *array = newArray({rest.begin(), rest.end()});
  if (array != nullptr && array->is(Op::AllocateArray) && isOnlySpread(instruction.dst))
    constantArrays.insert(array);
  return array;
}

} // namespace kiln::ir
