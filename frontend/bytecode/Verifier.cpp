//===- Verifier.cpp - Checks an image against the rules of Opcodes.def ----===//

#include "frontend/bytecode/Verifier.h"

#include "frontend/bytecode/Walk.h"

#include <algorithm>
#include <vector>

namespace kiln {
namespace {

constexpr uint32_t kIntrinsicArgumentCounts[] = {
#define KILN_INTRINSIC(Name, Spelling, Arguments, ...) Arguments,
#include "frontend/bytecode/Intrinsics.def"
};

class FunctionVerifier {
public:
  FunctionVerifier(Image image, const FunctionRecord &function)
      : image(image), function(function) {}

  /// Gives the fault, or null. `offset` is then its place.
  const char *run();

  uint32_t offset = 0;

private:
  struct Loop {
    uint32_t header;
    uint32_t end;
    uint32_t parent;
  };
  struct Place {
    uint32_t offset;
    /// The innermost loop around it, or kNone. A header is outside its own loop.
    uint32_t loop;
    bool isReached = false;
  };

  void require(bool condition, const char *message) {
    fault = fault || condition ? fault : message;
  }
  Place *placeAt(uint32_t target);
  void findLoops();
  void checkHandlers();
  bool isInRange(Instruction instruction, const OperandInfo &operand) const;
  void checkCounts(Instruction instruction);
  void checkEdge(uint32_t target, bool isException);

  Image image;
  const FunctionRecord &function;
  const char *fault = nullptr;
  std::vector<Loop> loops;
  std::vector<Place> places;
};

FunctionVerifier::Place *FunctionVerifier::placeAt(uint32_t target) {
  auto place = std::ranges::lower_bound(places, target, {}, &Place::offset);
  return place != places.end() && place->offset == target ? &*place : nullptr;
}

void FunctionVerifier::findLoops() {
  uint32_t current = kNone;
  for (offset = 0; offset < function.code.count && !fault;) {
    Instruction instruction = image.instruction(function, offset);
    if (static_cast<size_t>(instruction.opcode()) >= kOpcodeCount ||
        offset + instruction.size() > function.code.count)
      return require(false, "not an instruction");
    while (current != kNone && loops[current].end <= offset)
      current = loops[current].parent;
    places.push_back({offset, current});
    if (instruction.is<insn::LoopHeader>()) {
      const auto &header = instruction.as<insn::LoopHeader>();
      require(header.loop == loops.size(), "loops are not numbered in order");
      require(header.end > offset &&
                  header.end <= (current == kNone ? function.code.count : loops[current].end),
              "loops do not nest");
      loops.push_back({offset, header.end, current});
      current = loops.size() - 1;
    }
    offset += fault ? 0 : instruction.size();
  }
  require(loops.size() == function.loopCount, "the loop count is wrong");
}

void FunctionVerifier::checkHandlers() {
  uint32_t previousEnd = 0;
  for (const HandlerRecord &handler : image.view(function.handlers)) {
    require(previousEnd <= handler.start && handler.start < handler.end &&
                handler.end <= handler.target && placeAt(handler.start) && placeAt(handler.end),
            "a handler's range is malformed");
    previousEnd = handler.end;
  }
}

bool FunctionVerifier::isInRange(Instruction instruction, const OperandInfo &operand) const {
  const ImageHeader &header = image.header();
  auto isBelow = [&](uint32_t count) {
    return instruction.read<uint32_t>(operand.byteOffset) < count;
  };
  switch (operand.kind) {
  case OperandKind::Def:
  case OperandKind::Use:
  case OperandKind::UseDef:
    return instruction.read<Reg>(operand.byteOffset) < function.registerCount;
  case OperandKind::Range: {
    auto range = instruction.read<RegRange>(operand.byteOffset);
    return range.first + range.count <= function.registerCount;
  }
  case OperandKind::String:
    return isBelow(header.strings.count);
  case OperandKind::Function:
    return isBelow(header.functions.count);
  case OperandKind::Scope:
    return isBelow(header.scopes.count);
  case OperandKind::Variable:
    return isBelow(header.variables.count);
  case OperandKind::List:
  case OperandKind::TargetList:
    return isBelow(header.lists.count);
  case OperandKind::Cache:
    return isBelow(function.cacheCount);
  default:
    return true;
  }
}

void FunctionVerifier::checkCounts(Instruction instruction) {
  if (instruction.is<insn::NewClosure>()) {
    const auto &closure = instruction.as<insn::NewClosure>();
    require(closure.scopes.count == image.function(closure.function).captureCount,
            "the closure has the wrong number of scopes");
  } else if (instruction.is<insn::NewObject>()) {
    const auto &object = instruction.as<insn::NewObject>();
    require(object.values.count == image.list(object.keys).size(),
            "keys and values differ in number");
  } else if (instruction.is<insn::CallIntrinsic>()) {
    const auto &call = instruction.as<insn::CallIntrinsic>();
    require(call.intrinsic < std::size(kIntrinsicArgumentCounts) &&
                call.arguments.count == kIntrinsicArgumentCounts[call.intrinsic],
            "the intrinsic has the wrong number of arguments");
  } else if (instruction.is<insn::LoadCapture>()) {
    require(instruction.as<insn::LoadCapture>().index < function.captureCount, "no such capture");
  }
}

void FunctionVerifier::checkEdge(uint32_t target, bool isException) {
  Place *place = placeAt(target);
  if (!place)
    return require(false, "control goes where there is no instruction");
  place->isReached = true;
  Instruction instruction = image.instruction(function, target);
  require(instruction.is<insn::Catch>() == isException, "only exceptions go to a Catch");
  if (target <= offset)
    require(instruction.is<insn::LoopHeader>() && offset < instruction.as<insn::LoopHeader>().end,
            "a backward jump does not go to the header of its loop");
  else if (place->loop != kNone)
    require(loops[place->loop].header <= offset, "a jump enters a loop past its header");
}

const char *FunctionVerifier::run() {
  require(function.code.count != 0, "there is no code");
  require(function.parameterCount <= function.registerCount, "parameters have no registers");
  findLoops();
  if (!fault)
    checkHandlers();
  std::span<const HandlerRecord> handlers = image.view(function.handlers);
  for (size_t i = 0; i < places.size() && !fault; ++i) {
    offset = places[i].offset;
    Instruction instruction = image.instruction(function, offset);
    require(i == 0 || places[i].isReached, "nothing leads here");
    for (const OperandInfo &operand : instruction.info().operands)
      require(isInRange(instruction, operand), "an operand is out of range");
    if (fault)
      break;
    checkCounts(instruction);
    forEachTarget(image, instruction, [&](uint32_t target) { checkEdge(target, false); });
    if (instruction.fallsThrough() || instruction.is<insn::Suspend>())
      checkEdge(offset + instruction.size(), false);
    if (instruction.is<insn::Suspend>() && !fault)
      require(image.instruction(function, places[i + 1].offset).is<insn::Resume>(),
              "no Resume follows");
    while (!handlers.empty() && handlers[0].end <= offset)
      handlers = handlers.subspan(1);
    if (instruction.mayThrow() && !handlers.empty() && handlers[0].start <= offset)
      checkEdge(handlers[0].target, true);
  }
  return fault;
}

} // namespace

std::string verify(Image image) {
  for (uint32_t index = 0; index < image.functions().size(); ++index) {
    FunctionVerifier verifier(image, image.function(index));
    if (const char *fault = verifier.run())
      return "f" + std::to_string(index) + " @" + std::to_string(verifier.offset) + ": " + fault;
  }
  return {};
}

} // namespace kiln
