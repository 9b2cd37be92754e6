//===- Control.cpp - Frames, branches, calls and exits --------------------===//

#include "jit/x64/FunctionEmitter.h"

extern "C" void kilnExitStub();

namespace kiln::x64 {
namespace {

/// rdi, rsi, rdx, rcx, r8 and r9.
constexpr Register kArgumentRegisters[] = {7, 6, 2, 1, 8, 9};
constexpr Register kVectorArguments = 8;
constexpr Register kResult = 0;
constexpr uint8_t kDwarfNumbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
constexpr uint8_t kDwarfFramePointer = 6;
constexpr uint8_t kDwarfFirstVector = 17;

/// Hands out the places of the C convention. One on the stack has its word's position as offset.
class ArgumentPlaces {
public:
  Place next(Rep rep) {
    if (rep == Rep::Float ? vectors == kVectorArguments : generals == std::size(kArgumentRegisters))
      return {.offset = stackWords++};
    return {rep == Rep::Float ? static_cast<Register>(kFirstVector + vectors++)
                              : kArgumentRegisters[generals++]};
  }
  int32_t stackWords = 0;

private:
  size_t generals = 0;
  size_t vectors = 0;
};

struct ErrorNote final : asmjit::ErrorHandler {
  void handleError(asmjit::Error /*error*/, const char * /*message*/,
                   asmjit::BaseEmitter * /*origin*/) override {
    hasFailed = true;
  }
  bool hasFailed = false;
};

template <typename Visit> void forEachRegister(RegisterMask mask, Visit &&visit) {
  for (uint32_t position = 0; mask != 0; mask &= mask - 1)
    visit(static_cast<Register>(std::countr_zero(mask)), position++);
}

} // namespace

bool emitFunction(const ir::Graph &graph, uint32_t id, ProgramTables &tables,
                  const SymbolResolver &resolve, asmjit::CodeHolder &holder,
                  std::span<const uint32_t> starts) {
  Liveness liveness(graph);
  FrameLayout frame;
  x86::Assembler detached;
  FunctionEmitter(graph, liveness, frame, detached, tables, resolve, starts).run();

  x86::Assembler code(&holder);
  ErrorNote errors;
  code.setErrorHandler(&errors);
  code.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign |
                          asmjit::EncodingOptions::kOptimizeForSize);
  asmjit::Label start(starts[id]);
  code.align(asmjit::AlignMode::kCode, 16);
  code.bind(start);
  FunctionEmitter emitter(graph, liveness, frame, code, tables, resolve, starts);
  emitter.run();
  for (const PendingReturnPoint &point : emitter.returnPoints)
    tables.addReturnPoint(id, holder.labelOffset(point.label) - holder.labelOffset(start),
                          point.payload, point.operands);
  for (auto [offset, site] : emitter.siteStarts)
    tables.addSiteRun({id, static_cast<uint32_t>(offset - holder.labelOffset(start)), site});
  return !errors.hasFailed;
}

FunctionEmitter::FunctionEmitter(const ir::Graph &graph, const Liveness &liveness,
                                 FrameLayout &frame, x86::Assembler &code, ProgramTables &tables,
                                 const SymbolResolver &resolve, std::span<const uint32_t> starts)
    : RegisterAllocator(graph, liveness, frame, code), graph(graph), tables(tables),
      resolve(resolve), starts(starts) {
  graph.forEachNode([&](const Node *node) {
    if (node->is(Op::Scratch))
      scratchWords = std::max<uint32_t>(scratchWords, node->imm);
    if (node->is(Op::Call) && node->inputs.size() > std::size(kArgumentRegisters) + 1)
      outgoingWords = std::max<uint32_t>(outgoingWords, node->inputs.size());
  });
}

int64_t FunctionEmitter::bitsOf(const Node *constant) const {
  if (constant->isConstant())
    return constant->rep == Rep::Word32 ? static_cast<uint32_t>(constant->imm) : constant->imm;
  return reinterpret_cast<int64_t>(resolve(CodeSymbol::decode(constant->aux))) + constant->imm;
}

void FunctionEmitter::run() {
  labels.resize(graph.blocks.size());
  std::ranges::generate(labels, [&] { return code.newLabel(); });
  for (const Block *block : graph.blocks)
    labels[block->id] = labels[destinationOf(block)->id];
  const std::vector<const Block *> &order = liveness.order();
  auto isEmitted = [&](const Block *block) { return frame.forwards[block->id] == nullptr; };
  for (size_t i = 0; i < order.size(); ++i) {
    const Block *block = order[i];
    if (!isEmitted(block)) {
      beginBlock(block);
      enterFrom(block, block->successors[0]);
      continue;
    }
    auto next = std::ranges::find_if(std::span(order).subspan(i + 1), isEmitted);
    following = next != std::span(order).end() ? *next : nullptr;
    if (block->isLoopHeader())
      code.align(asmjit::AlignMode::kCode, 16);
    code.bind(labels[block->id]);
    beginBlock(block);
    if (i == 0)
      emitPrologue();
    for (const Node *node : block->nodes) {
      if (liveness.isFused(node) || node->is(Op::Parameter))
        continue;
      if (node->site != kNone)
        siteStarts.emplace_back(code.offset(), node->site);
      beginNode(node);
      emitNode(node);
      endNode();
    }
  }

  asmjit::Label leave = code.newLabel();
  for (const auto &[entry, position] : exits) {
    code.bind(entry);
    code.call(asmjit::imm(&kilnExitStub));
    code.bind(returnPoints[position].label);
    code.jmp(leave);
  }
  code.bind(leave);
  code.mov(x86::rax, asmjit::imm(resolve({CodeSymbol::Kind::SecondResult})));
  code.mov(x86::rax, x86::qword_ptr(x86::rax));
  emitEpilogue();
  emitConstants();
}

void FunctionEmitter::emitPrologue() {
  code.push(x86::rbp);
  code.mov(x86::rbp, x86::rsp);
  uint32_t words = std::popcount(kCalleeSaved) + frame.slotCount + scratchWords + outgoingWords;
  code.sub(x86::rsp, (words + 1) / 2 * 16);
  forEachRegister(frame.usedRegisters & kCalleeSaved, [&](Register reg, int32_t position) {
    emitMove({.offset = -8 * (position + 1)}, {reg});
  });

  ArgumentPlaces places;
  std::vector<Place> arriving;
  arriving.reserve(graph.parameters.size());
  for (Rep rep : graph.parameters)
    arriving.push_back(places.next(rep));
  for (bool isInRegister : {true, false})
    for (const Node *node : graph.blocks[0]->nodes) {
      if (!node->is(Op::Parameter) || arriving[node->imm].isRegister() != isInRegister)
        continue;
      Place place = arriving[node->imm];
      beginNode(node);
      if (isInRegister)
        assign(place.reg, node);
      else
        emitMove({define()}, {.offset = 16 + 8 * place.offset});
      endNode();
    }
}

void FunctionEmitter::emitEpilogue() {
  forEachRegister(frame.usedRegisters & kCalleeSaved, [&](Register reg, int32_t position) {
    emitMove({reg}, {.offset = -8 * (position + 1)});
  });
  code.leave();
  code.ret();
}

OperandLocation FunctionEmitter::locationOf(Place place) {
  using enum OperandLocation::Kind;
  if (place.constant != nullptr)
    return {LargeConstant, 0, 8,
            static_cast<int32_t>(tables.largeConstant(bitsOf(place.constant)))};
  if (place.isMemory())
    return {Indirect, kDwarfFramePointer, 8, place.offset};
  return {Register,
          place.reg < kFirstVector
              ? kDwarfNumbers[place.reg]
              : static_cast<uint8_t>(place.reg - kFirstVector + kDwarfFirstVector),
          8, 0};
}

asmjit::Label FunctionEmitter::exitLabel(const Node *node) {
  auto cause = static_cast<int32_t>(ExitCause{node->site, node->reason}.encode());
  std::vector<OperandLocation> operands{{OperandLocation::Kind::SmallConstant, 0, 8, cause}};
  for (const Node *input : node->state->inputs)
    operands.push_back(locationOf(placeOf(input)));
  exits.emplace_back(code.newLabel(), returnPoints.size());
  returnPoints.push_back({code.newLabel(), node->state->aux, std::move(operands)});
  return exits.back().first;
}

const Block *FunctionEmitter::destinationOf(const Block *block) const {
  while (frame.forwards[block->id] != nullptr)
    block = frame.forwards[block->id];
  return block;
}

void FunctionEmitter::jumpTo(const Block *target) {
  if (destinationOf(target) != following)
    code.jmp(labels[target->id]);
}

bool FunctionEmitter::isLoopTest(const Block *block) const {
  const Node *last = block->nodes.back();
  return block->isLoopHeader() && last->is(Op::Branch) &&
         block->loop->contains(block->successors[0]) !=
             block->loop->contains(block->successors[1]) &&
         std::ranges::all_of(block->nodes, [&](const Node *node) {
           return node == last || liveness.isFused(node);
         });
}

/// It saves each round a jump. The allocator starts from the header's own state, and so leaves the
/// registers as the header did.
void FunctionEmitter::repeatLoopTest(const Block *header) {
  bool staysIfTrue = header->loop->contains(header->successors[0]);
  beginBlock(header);
  beginNode(header->nodes.back());
  jumpIf(current->inputs[0], staysIfTrue, labels[header->successors[staysIfTrue ? 0 : 1]->id]);
  jumpTo(header->successors[staysIfTrue ? 1 : 0]);
}

void FunctionEmitter::emitSwitch(const Node *node) {
  constexpr size_t kMaxCompared = 5;
  const std::vector<Block *> &targets = node->block->successors;
  size_t cases = targets.size() - 1;
  x86::Gp index = general(peek(node->inputs[0], kScratch));
  if (cases <= kMaxCompared) {
    for (size_t i = 0; i < cases; ++i) {
      code.cmp(index, i);
      code.je(labels[targets[i]->id]);
    }
    jumpTo(targets.back());
    return;
  }
  asmjit::Label table = code.newLabel();
  x86::Gp base = general(kOtherScratch);
  code.cmp(index, cases);
  code.jae(labels[targets.back()->id]);
  code.lea(base, x86::ptr(table));
  code.movsxd(general(kScratch), x86::dword_ptr(base, index, 2));
  code.add(base, general(kScratch));
  code.jmp(base);
  code.bind(table);
  for (size_t i = 0; i < cases; ++i)
    code.embedLabelDelta(labels[targets[i]->id], table, sizeof(int32_t));
}

void FunctionEmitter::emitControl(const Node *node) {
  const std::vector<Block *> &targets = node->block->successors;
  switch (node->op) {
  case Op::Guard:
    return jumpIf(node->inputs[0], false, exitLabel(node));
  case Op::Exit:
    code.jmp(exitLabel(node));
    return;
  case Op::Return:
    emitMove({kResult}, placeOf(node->inputs[0]));
    return emitEpilogue();
  case Op::Jump:
    if (!enterFrom(node->block, targets[0]) &&
        std::ranges::all_of(
            node->block->nodes,
            [&](const Node *other) { return other == node || liveness.isFused(other); }) &&
        !node->block->predecessors.empty() && !node->block->isLoopHeader())
      frame.forwards[node->block->id] = targets[0];
    return isLoopTest(targets[0]) && targets[0]->loop->contains(node->block)
               ? repeatLoopTest(targets[0])
               : jumpTo(targets[0]);
  case Op::Switch:
    emitSwitch(node);
    break;
  default: {
    assert(node->is(Op::Branch));
    bool jumpsIfTrue = destinationOf(targets[0]) != following;
    jumpIf(node->inputs[0], jumpsIfTrue, labels[targets[jumpsIfTrue ? 0 : 1]->id]);
    jumpTo(targets[jumpsIfTrue ? 1 : 0]);
  }
  }
  for (const Block *target : targets)
    passStateTo(target);
}

void FunctionEmitter::emitCall(const Node *node) {
  const Node *target = node->inputs[0];
  ArgumentPlaces places;
  std::vector<Move> moves;
  RegisterMask overwritten = node->rep == Rep::Float ? 1U << kFirstVector : 1U << kResult;
  for (const Node *input : std::span(node->inputs).subspan(1)) {
    moves.push_back({places.next(input->rep), placeOf(input)});
    overwritten |= moves.back().to.isRegister() ? 1U << moves.back().to.reg : 0;
  }
  if (!target->is(Op::Address))
    moves.push_back({{kOtherScratch}, placeOf(target)});
  releaseDying();

  // A hot call costs its live values their registers. A cold one saves them around itself.
  bool keepsAll = static_cast<ir::CallStyle>(node->aux) == ir::CallStyle::Cold;
  if (liveness.clobbersRegisters(node))
    evict(~kCalleeSaved);
  RegisterMask saved = occupied() & (keepsAll ? overwritten : ~kCalleeSaved);
  int32_t extra = saved == 0 ? 0 : (std::popcount(saved) + places.stackWords + 1) / 2 * 16;
  auto transfer = [&](Register reg, int32_t word, bool stores) {
    asmjit::Operand inRegister =
        reg < kFirstVector ? asmjit::Operand(general(reg)) : asmjit::Operand(vector(reg));
    asmjit::Operand onStack = x86::qword_ptr(x86::rsp, 8 * word);
    code.emit(reg < kFirstVector ? x86::Inst::kIdMov : x86::Inst::kIdMovq,
              stores ? onStack : inRegister, stores ? inRegister : onStack);
  };
  if (extra != 0)
    code.sub(x86::rsp, extra);
  forEachRegister(saved, [&](Register reg, int32_t position) {
    transfer(reg, places.stackWords + position, true);
  });
  std::erase_if(moves, [&](const Move &move) {
    if (move.to.isRegister())
      return false;
    emitMove({kScratch}, move.from);
    transfer(kScratch, move.to.offset, true);
    return true;
  });
  emitMoves(std::move(moves));

  CodeSymbol symbol = CodeSymbol::decode(target->aux);
  if (!target->is(Op::Address))
    code.call(general(kOtherScratch));
  else if (symbol.kind == CodeSymbol::Kind::Function)
    code.call(asmjit::Label(starts[symbol.index]));
  else
    code.call(asmjit::imm(bitsOf(target)));
  if ((node->imm & ir::call_flags::ShowsInTraces) != 0) {
    returnPoints.push_back({code.newLabel(), node->site, {}});
    code.bind(returnPoints.back().label);
  }

  Register result = node->rep == Rep::Float ? kFirstVector : kResult;
  if (saved != 0) {
    Register aside = node->rep == Rep::Float ? kVectorScratch : kScratch;
    emitMove({aside}, {std::exchange(result, aside)});
    forEachRegister(saved, [&](Register reg, int32_t position) {
      transfer(reg, places.stackWords + position, false);
    });
    code.add(x86::rsp, extra);
  }
  if (node->rep != Rep::Void)
    emitMove({define(result)}, {result});
}

} // namespace kiln::x64
