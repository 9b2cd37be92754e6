//===- Entries.cpp - How each kind of compiled function begins ------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/interpreter/Frame.h"

namespace kiln {

std::unique_ptr<ir::Graph> buildGraph(Compilation &compilation, const CompileJob &job) {
  compilation.tables.beginFunction(job.id);
  // Which loops are worth peeling shows only once their calls are inlined.
  std::set<uint32_t> peeled;
  for (bool isFinal = false;; isFinal = true) {
    auto graph = std::make_unique<ir::Graph>();
    graph->name = compilation.tables.symbolName({CodeSymbol::Kind::Function, job.id});
    graph->function = job.id;
    if (compilation.options.countsGenericPaths)
      graph->genericPathCell = compilation.tables.counterCell();
    ir::GraphBuilder builder(*graph, compilation, job, peeled);
    builder.build();
    if (isFinal || builder.loopsWorthPeeling.empty())
      return graph;
    peeled = std::move(builder.loopsWorthPeeling);
  }
}

namespace ir {

void GraphBuilder::build() {
  block = graph.newBlock();
  initialize(root, job.function, job.variant);
  root.offset = job.kind == EntryKind::Loop ? job.loopOffset : 0;
  site = tables.site({job.function.unit, job.function.index, root.offset, kNone});
  if (job.kind == EntryKind::Generic)
    enterGeneric();
  else if (job.kind == EntryKind::Typed)
    enterTyped();
  else
    enterLoop();
  if (block == nullptr)
    return;

  checkStack();
  uint32_t start = root.offset;
  addEdge(root, start);
  buildBlocks(root.flow->blockAt(start), root.flow->blocks().size());
}

void GraphBuilder::initialize(Activation &activation, FunctionRef function, VariantId variant) {
  activation.function = function;
  activation.image = compilation.images[function.unit];
  activation.record = &compilation.record(function);
  activation.flow = &compilation.controlFlow(function);
  activation.variant = variant != kNone ? &compilation.facts.variants[variant] : nullptr;
  activation.registers.assign(activation.record->registerCount, undefined());
  activation.edges.resize(activation.flow->blocks().size());
}

Node *GraphBuilder::addParameter(Rep rep, TypeSet known, TypeSet predicted) {
  Node *parameter = make(Op::Parameter, {}, static_cast<int64_t>(graph.parameters.size()));
  graph.parameters.push_back(rep);
  parameter->rep = rep;
  parameter->types = known;
  parameter->predicted = predicted;
  return emit(parameter);
}

void GraphBuilder::enterGeneric() {
  addParameter(Rep::Int);
  root.callee = addParameter(Rep::Tagged, types::Function);
  root.receiver = addParameter(Rep::Tagged, types::Any | types::Empty);
  root.argumentPointer = addParameter(Rep::Int);
  root.argumentCount = emit(Op::ZeroExtend, {addParameter(Rep::Word32)});
  root.newTarget = addParameter(Rep::Tagged, types::All);

  if (root.record->isClassConstructor()) {
    auto [called, constructed] =
        branch(hasType(root.newTarget, types::Undefined), BranchHint::Unlikely);
    block = called;
    terminate(
        make(Op::Return, {emit(makeHelperCall(*this, Helper::ThrowClassCall, {root.callee}))}));
    block = constructed;
    instructionHadEffect = false;
  }
  loadParameters();

  bool hasTypedEntry = job.variant != kNone && compilation.canHaveTypedEntry(job.function);
  uint32_t entry = hasTypedEntry ? compilation.typedEntry(job.variant) : kNone;
  if (entry == kNone)
    return;
  tables.markAdapter(job.id);
  CallOperands call{root.callee, root.receiver, root.registers, root.newTarget};
  call.arguments.resize(root.record->parameterCount);
  Node *result = callTyped(call, job.variant, entry);
  // The typed entry shows in stack traces, so this frame must not.
  result->site = kNone;
  terminate(make(Op::Return, {result}));
}

/// A call with too few arguments has them copied and padded first, so the others make one test.
void GraphBuilder::loadParameters() {
  std::vector<uint32_t> used;
  for (uint32_t i = 0; i < root.record->parameterCount; ++i)
    if (root.flow->blocks()[0].liveIn.contains(i))
      used.push_back(i);
  if (used.empty())
    return;
  HeapId heap = heapId(heaps::Bookkeeping);
  Join source(*this);
  source.addIf(lessEqual(root.argumentCount, integer(used.back())), BranchHint::Unlikely, [&] {
    Node *padded = emit(Op::Scratch, {}, used.back() + 1);
    for (uint32_t i : used) {
      Join argument(*this);
      argument.addIf(i == used.back() ? boolean(true) : lessEqual(root.argumentCount, integer(i)),
                     undefined());
      Node *passed = load(Width::Value, kAnyHeap, root.argumentPointer, offsets::word(i));
      store(Width::Word, heap, padded, offsets::word(i), argument.finish(passed));
    }
    return padded;
  });
  Node *arguments = source.finish(root.argumentPointer);
  instructionHadEffect = false;
  for (uint32_t i : used) {
    Node *parameter = root.registers[i] = load(Width::Value, heap, arguments, offsets::word(i));
    parameter->types = parameter->predicted = types::Any;
    if (root.variant != nullptr && !root.variant->parameters[i].empty())
      parameter->predicted = root.variant->parameters[i];
  }
}

void GraphBuilder::enterTyped() {
  Signature signature = compilation.signature(job.variant);
  if (signature.takesCallee)
    root.callee = addParameter(Rep::Tagged, types::Function);
  if (signature.takesReceiver)
    root.receiver = addParameter(Rep::Tagged, signature.receiverTypes, root.variant->receiver);
  if (signature.takesNewTarget)
    root.newTarget = addParameter(Rep::Tagged);
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    Rep rep = signature.parameters[i];
    if (rep == Rep::Void)
      continue;
    TypeSet predicted = root.variant->parameters[i];
    Node *value = addParameter(rep, types::Any, predicted);
    if (rep == Rep::Int)
      value->range = rangeOfKinds(integerKindsOf(predicted));
    root.registers[i] = value;
  }
  // Boxing may branch, and all parameters must come first.
  for (Node *&value : root.registers)
    if (value->rep != Rep::Tagged)
      value = value->rep == Rep::Int ? boxInt(value) : emit(Op::BoxFloat, {value});
}

void GraphBuilder::enterLoop() {
  root.liveFrame = addParameter(Rep::Int);
  root.regionEnd = current().as<insn::LoopHeader>().end;
  if (const SiteFacts *header =
          root.variant != nullptr ? root.variant->siteAt(root.offset) : nullptr;
      header != nullptr && header->frequency > 0)
    root.weight = 1 / header->frequency;
  auto loadFromFrame = [&](size_t offset) {
    return load(Width::Value, kAnyHeap, root.liveFrame, static_cast<int64_t>(offset));
  };
  root.callee = loadFromFrame(offsetof(Frame, callee));
  root.receiver = loadFromFrame(offsetof(Frame, thisValue));
  root.newTarget = loadFromFrame(offsetof(Frame, newTarget));
  root.argumentPointer = load(Width::Word, kAnyHeap, root.liveFrame, offsetof(Frame, args));
  root.argumentCount = load(Width::U32, kAnyHeap, root.liveFrame, offsetof(Frame, count));

  const std::vector<TypeSet> *predicted = nullptr;
  if (root.variant != nullptr)
    if (auto found = root.variant->loopEntryTypes.find(job.loopOffset);
        found != root.variant->loopEntryTypes.end())
      predicted = &found->second;
  const RegisterSet &live = root.flow->blocks()[root.flow->blockAt(job.loopOffset)].liveIn;
  for (uint32_t i = 0; i < root.registers.size(); ++i) {
    if (!live.contains(i))
      continue;
    root.registers[i] = loadFromFrame(sizeof(Frame) + offsets::word(i));
    if (predicted != nullptr && !(*predicted)[i].empty())
      root.registers[i]->predicted = (*predicted)[i];
  }
  root.entryRegisters = root.registers;
}

/// --stats and --stress-deopt raise the limit, so that they cost nothing while they are off.
void GraphBuilder::checkStack() {
  stateForCheck();
  Node *limit = loadAnew(Width::Word, addressOf(*this, {CodeSymbol::Kind::EntryLimit}));
  Join entered(*this);
  entered.addIf(below(emit(Op::StackPointer, {}), limit), BranchHint::Unlikely, [&] {
    Node *mayRun = Emitter::append(
        makeHelperCall(*this, Helper::Enter,
                       {addressOf(*this, {CodeSymbol::Kind::Module}), tableIndex(*this, job.id)}));
    auto [overflowed, fits] = branch(isException(*this, mayRun), BranchHint::Unlikely);
    block = overflowed;
    terminate(make(Op::Return, {mayRun}));
    block = fits;
    guard(equal(mayRun, tagged(Value::boolean(true))), ExitReason::Refused);
    return nothing();
  });
  entered.finish(nothing());
}

} // namespace ir
} // namespace kiln
