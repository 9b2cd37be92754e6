//===- Generators.cpp - Runs a generator inside the code that consumes it -===//
//
// Its function is inlined once where it is called, which only makes the generator, and
// again at each step, which resumes it. All its state goes through the generator's words,
// so where that does not escape the two loops become one.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/core/object/Generator.h"

namespace kiln::ir {
namespace {

/// The Facts number no class this high.
constexpr ClassRef kLastGeneratorClass = kNone - 100;

constexpr std::string_view kGeneratorPrototype = "%GeneratorPrototype%";

Node *encodedStatus(Emitter &emitter, Generator::Status status) {
  return emitter.tagged(Generator::encode(status));
}

} // namespace

/// This is generatorHeaderOf, once that has run.
Node *GraphBuilder::allocateFromKnownHeader() {
  if (frame->record->isAsync)
    return nullptr;
  Join slow(*this);
  Join generator(*this);
  Node *rare = loadAnew(Width::Word, add(frame->callee, integer(offsetof(Function, rareData))));
  slow.addIf(equal(rare, integer(0)), nothing(), BranchHint::Unlikely);
  Node *header =
      loadAnew(Width::Word, add(rare, integer(offsetof(FunctionRareData, instanceHeader))));
  slow.addIf(equal(header, integer(0)), nothing(), BranchHint::Unlikely);
  generator.add(allocateCoroutine(header, integer(0)));
  slow.finish();
  return generator.finish(callHelper(Helper::NewCoroutine, {frame->callee}, types::OtherObject));
}

/// The GetIterator intrinsic, for what is likely to be a generator.
Node *GraphBuilder::iteratorOfIterator(Node *iterable) {
  if (facts == nullptr || facts->hasOtherTargets)
    return nullptr;
  Join other(*this);
  Join iterator(*this);
  other.addIf(invert(hasKind(iterable, Generator::kKind)), nothing());
  Node *method = lookUpImplicitly(iterable, tables.symbolValue(symbols::iterator));
  other.addIf(invert(hasType(method, types::Function)), nothing(), BranchHint::Unlikely);
  iterator.addIf(isCodeOf(load(Width::Word, kAnyHeap, method, offsets::kFunctionCode),
                          builtinNamed("Iterator.prototype", "@@iterator")),
                 iterable, BranchHint::Likely);
  other.finish(nothing());
  return iterator.finish(callHelper(
      Helper::Intrinsic, {integer(static_cast<int64_t>(Intrinsic::GetIterator)), iterable},
      types::AnyObject));
}

Node *GraphBuilder::allocateGenerator() {
  // Each closure has a prototype of its own, so only one that lasts is worth a binding.
  if (frame->caller == nullptr)
    return allocateFromKnownHeader();
  if (facts == nullptr || facts->mayRunCode ||
      !(frame->callee->isConstant() || compilation.hasOneClosure(frame->function)))
    return nullptr;
  uint32_t binding = tables.binding(kLastGeneratorClass - generatorFunctions.add(frame->function));
  for (std::string_view name : {"@@iterator", "next", "return"})
    claimGeneratorMethod(binding, name);
  Node *bound = check(Op::CheckConstructor, {frame->callee}, ExitReason::WrongShape, 0, binding);
  // A binding's headers are those of ordinary objects.
  Node *header = emit(
      Op::Xor,
      {emit(Op::BoundHeader, {bound},
            boundShape(binding, Generator::kKind, emptyLayoutOf(Generator::kKind)).encode()),
       integer(static_cast<int64_t>(CellKind::Object) ^ static_cast<int64_t>(Generator::kKind))});
  Node *generator = allocateCoroutine(header, integer(0));
  auto variant = static_cast<VariantId>(frame->variant - compilation.facts.variants.data());
  freshGenerators[generator] = {{frame->function, variant}, frame->callee, binding, opaqueCalls};
  return generator;
}

Node *GraphBuilder::claimGeneratorMethod(uint32_t binding, std::string_view name) {
  bool isSymbol = name == "@@iterator";
  KnownFunction original =
      builtinNamed(isSymbol ? "Iterator.prototype" : kGeneratorPrototype, name);
  uint32_t key = isSymbol ? tables.symbolValue(symbols::iterator) : tables.textValue(name);
  Node *method = staticValue(
      tables.claim(
          binding,
          {.kind = ClaimRecord::Kind::Data, .key = key, .expected = original, .isConstant = 1}),
      types::Function);
  knownFunctions[method] = original;
  return method;
}

/// Also vouches for the other methods that its binding claims.
Node *GraphBuilder::methodOfFreshGenerator(Node *generator, std::string_view name) {
  auto fresh = freshGenerators.find(generator);
  if (fresh == freshGenerators.end())
    return nullptr;
  uint32_t binding = fresh->second.binding;
  if (generator->block != block || fresh->second.opaqueCalls != opaqueCalls) {
    if (facts == nullptr || facts->mayRunCode || instructionHadEffect)
      return nullptr;
    check(Op::CheckBinding, {loadHeader(*this, generator)}, ExitReason::WrongShape,
          boundShape(binding, Generator::kKind, emptyLayoutOf(Generator::kKind)).encode(), binding);
  }
  return claimGeneratorMethod(binding, name);
}

/// The function that the generator is expected to run, if it is to be inlined here.
std::optional<Script> GraphBuilder::resumableBody(Node *generator) const {
  if (facts == nullptr || facts->hasOtherTargets)
    return std::nullopt;
  Script body{};
  if (auto fresh = freshGenerators.find(generator); fresh != freshGenerators.end()) {
    body = fresh->second.body;
  } else if (facts->forwardedTargets.size() == 1 && !facts->hasOtherForwardedTargets &&
             facts->forwardedTargets[0].variant != kNone) {
    body.variant = facts->forwardedTargets[0].variant;
    body.function = compilation.facts.variants[body.variant].function;
  } else {
    return std::nullopt;
  }
  bool suits = compilation.record(body.function).isGenerator &&
               shouldInline({generator, generator, {}}, body.function, body.variant);
  return suits ? std::optional(body) : std::nullopt;
}

std::vector<Edge> GraphBuilder::inlineResumption(Node *generator, Script body, Node *sent,
                                                 const PendingWork &pending) {
  HeapId heap = heapId(heaps::Rare);
  Node *callee = nullptr;
  if (auto fresh = freshGenerators.find(generator); fresh != freshGenerators.end()) {
    callee = fresh->second.callee;
  } else {
    guard(hasKind(generator, Generator::kKind), ExitReason::WrongType);
    callee = load(Width::Value, kAnyHeap, generator, offsetof(Generator, callee));
    callee->types = types::Function;
    guardCallee(callee, {body.function.unit, body.function.index});
  }
  Node *status = load(Width::Value, heap, generator, offsetof(Generator, encodedStatus));
  guard(either(equal(status, encodedStatus(*this, Generator::Status::AtYield)),
               equal(status, encodedStatus(*this, Generator::Status::AtStart))),
        ExitReason::WrongType);
  startRunning(generator, sent);
  if (current().is<insn::IterStep>())
    frame->registers[current().as<insn::IterStep>().next] = empty();
  return inlineBody({callee, undefined(), {}, generator}, body, pending);
}

/// Calls the generator's function, which is all that a `yield*` needs if that passes a result on.
Node *GraphBuilder::resumeThroughEntry(const CallOperands &call, Node *builtinEntry) {
  Node *generator = call.receiver;
  HeapId heap = heapId(heaps::Rare);
  auto isAt = [&](Generator::Status status) {
    return equal(load(Width::Value, heap, generator, offsetof(Generator, encodedStatus)),
                 encodedStatus(*this, status));
  };
  Join waits(*this);
  waits.addIf(invert(hasKind(generator, Generator::kKind)), boolean(false), BranchHint::Unlikely);
  Node *isWaiting =
      waits.finish(below(encodedStatus(*this, Generator::Status::Done),
                         load(Width::Value, heap, generator, offsetof(Generator, encodedStatus))));
  Alternatives result(*this);
  result.addIf(invert(isWaiting), [&] { return callEntry(builtinEntry, call); });
  return result.finish([&] {
    startRunning(generator, call.arguments.empty() ? undefined() : materialized(call.arguments[0]));
    Node *callee = load(Width::Value, kAnyHeap, generator, offsetof(Generator, callee));
    Node *code = load(Width::Word, kAnyHeap, callee, offsets::kFunctionCode);
    Node *outcome = emit(Op::CallGeneric, {load(Width::Word, heap, code, offsetof(Code, entry)),
                                           callee, undefined(), generator});
    Join answer(*this);
    answer.addIf(isAt(Generator::Status::AtYieldResult), outcome);
    Node *header =
        loadAnew(Width::Word, runtimeAddress(*this, offsetof(Runtime, mainRealm) +
                                                        offsetof(Realm, iteratorResultHeader)));
    answer.addIf(both(isAt(Generator::Status::AtYield), invert(equal(header, integer(0)))),
                 BranchHint::None, [&] {
                   return allocate({header, integer(0), outcome, tagged(Value::boolean(false))},
                                   types::Object);
                 });
    return answer.finish(callHelper(Helper::EndResumption, {generator, outcome}, types::AnyObject));
  });
}

void GraphBuilder::startRunning(Node *generator, Node *sent) {
  storeField(generator, offsetof(Generator, encodedStatus), heapId(heaps::Rare),
             encodedStatus(*this, Generator::Status::Running));
  storeField(generator, offsetof(Generator, sentValue), heapId(heaps::Rare), sent);
}

Node *GraphBuilder::inlineGeneratorNext(const CallOperands &call, Node *builtinEntry) {
  // Through `call` or `apply`, the site's Facts speak of another receiver.
  bool isDirect = current().is<insn::CallMethod>() &&
                  reg(current().as<insn::CallMethod>().callee) == call.callee;
  std::optional<Script> body = isDirect ? resumableBody(call.receiver) : std::nullopt;
  if (!body)
    return resumeThroughEntry(call, builtinEntry);
  Node *header = load(Width::Word, heapId(heaps::Bindings), runtimeAddress(*this),
                      offsetof(Runtime, mainRealm) + offsetof(Realm, iteratorResultHeader));
  guard(invert(equal(header, integer(0))), ExitReason::Unreached);
  Node *sent = call.arguments.empty() ? undefined() : materialized(call.arguments[0]);
  std::optional<std::vector<Node *>> result = merge(
      inlineResumption(call.receiver, *body, sent, {Completion::ResumeGenerator, {call.receiver}}));
  instructionHadEffect = true;
  return result ? allocate({header, integer(0), (*result)[0], (*result)[1]}, types::Object)
                : nullptr;
}

bool GraphBuilder::stepGenerator(const insn::IterStep &instruction) {
  Node *generator = reg(instruction.iterator);
  Node *next = reg(instruction.next);
  std::optional<Script> body = resumableBody(generator);
  if (!body || (!knownFunctions.contains(next) && facts->targets.size() != 1) ||
      predictedInput(1, next) != types::Function)
    return false;
  guardCallee(next, builtinNamed(kGeneratorPrototype, "next"));
  for (Edge &edge : inlineResumption(generator, *body, undefined(),
                                     {Completion::StepGenerator, {generator, next}})) {
    std::vector<Node *> result = *merge({std::move(edge)});
    leaveStep(instruction, equal(result[1], tagged(Value::boolean(true))), result[0], next);
  }
  return true;
}

/// With no handler to run, `return` only ends it.
bool GraphBuilder::closeFreshGenerator(Node *generator) {
  auto fresh = freshGenerators.find(generator);
  if (fresh == freshGenerators.end() ||
      compilation.record(fresh->second.body.function).handlers.count != 0 ||
      methodOfFreshGenerator(generator, "return") == nullptr)
    return false;
  HeapId heap = heapId(heaps::Rare);
  guard(invert(equal(load(Width::Value, heap, generator, offsetof(Generator, encodedStatus)),
                     encodedStatus(*this, Generator::Status::Running))),
        ExitReason::WrongType);
  storeField(generator, offsetof(Generator, encodedStatus), heap,
             encodedStatus(*this, Generator::Status::Done));
  return true;
}

} // namespace kiln::ir
