//===- SlowPaths.cpp - What baseline code calls ---------------------------===//

#include "jit/baseline/SlowPaths.h"

#include "jit/baseline/Upcalls.h"
#include "jit/code/Conversions.h"
#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/NumberOperators.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Operators.h"

namespace kiln::baseline {
namespace {

using helpers::rt;

/// Stack traces and exception handlers go by the frame's pc.
Frame &frameAt(const SiteFeedback &site) {
  rt.topFrame->setOffset(site.offset);
  return *rt.topFrame;
}

Result<Value> noted(SiteFeedback &site, Result<Value> result) {
  if (!result.isException())
    site.result |= typeOfValue(result.value());
  return result;
}

void noteInputs(SiteFeedback &site, auto... inputs) {
  TypeSet *types = site.inputs();
  ((*types++ |= typeOfValue(inputs)), ...);
}

[[gnu::noinline]] const void *continuationOf(Frame &frame, const uint8_t *following,
                                             std::optional<Result<Value>> result) {
  if (result)
    return codeOf(frame).addressOfReturn(*result);
  if (frame.pc == following && !Instruction(following).is<insn::Catch>()) [[likely]]
    return nullptr;
  return codeOf(frame).addressOfBlock(codeOf(frame).profile.blockAt(frame.offset()));
}

/// One for each opcode, since a jump that all shared would seldom be predicted.
template <typename Op, auto Execute> const void *stepUnnoted(uint32_t offset) {
  Frame &frame = *rt.topFrame;
  frame.setOffset(offset);
  const auto *op = reinterpret_cast<const Op *>(frame.pc);
  return continuationOf(frame, reinterpret_cast<const uint8_t *>(op + 1),
                        interpreter::stepBy(Execute, *op, rt, frame));
}

template <auto Operator> Result<Value> unaryOperator(SiteFeedback &site, Value value) {
  noteInputs(site, value);
  frameAt(site);
  return noted(site, Operator(rt, value));
}

template <auto Operator>
[[gnu::noinline]] Result<Value> binaryOperator(SiteFeedback &site, Value a, Value b) {
  noteInputs(site, a, b);
  frameAt(site);
  return noted(site, Operator(rt, a, b));
}

/// Once a site has given a fraction, other numbers teach nothing new.
template <Opcode Op, auto Operator> Result<Value> arithmetic(SiteFeedback &site, Value a, Value b) {
  if (a.isNumber() && b.isNumber() && site.result.maybe(types::Double))
    return applyToNumbers<Op>(a.asNumber(), b.asNumber());
  return binaryOperator<Operator>(site, a, b);
}

Result<Value> strictEqualOperator(SiteFeedback &site, Value a, Value b) {
  noteInputs(site, a, b);
  return Value::boolean(strictEquals(rt, a, b));
}

/// Samples are enough for the usual case, which needs nothing of the site.
Result<Value> instanceOfOperator(SiteFeedback &site, Value a, Value b) {
  if (Object *prototype = a.isObject() && b.hasKind(CellKind::Function)
                              ? knownInstancePrototypeOf(rt, b.as<Function>())
                              : nullptr)
    if (std::optional<bool> found = inheritsFrom(rt, a.asObject(), prototype))
      return Value::boolean(*found);
  return binaryOperator<opInstanceOf>(site, a, b);
}

Value typeOfIsOperator(Value value, TypeName name) { return Value::boolean(typeOf(value) == name); }

[[gnu::noinline]] Result<Value> getAnyNamed(SiteFeedback &site, Value object,
                                            PropertyCache &cache) {
  site.noteReceiver(rt, object);
  Frame &frame = frameAt(site);
  PropertyKey key = frame.code->unit->key(Instruction(frame.pc).as<insn::GetNamed>().name);
  return noted(site, kiln::getNamed(rt, object, key, cache));
}

[[gnu::noinline]] Result<Value> setAnyNamed(SiteFeedback &site, Value object, PropertyCache &cache,
                                            Value value) {
  site.noteReceiver(rt, object);
  Frame &frame = frameAt(site);
  Instruction instruction(frame.pc);
  PropertyKey key = frame.code->unit->key(instruction.as<insn::SetNamed>().name);
  return asValue(instruction.is<insn::DefineNamed>()
                     ? defineNamed(rt, object, key, value, cache)
                     : kiln::setNamed(rt, object, key, value, cache, frame.code->record->isStrict));
}

} // namespace

const void *step(SiteFeedback &site) {
  Frame &frame = frameAt(site);
  const uint8_t *following = frame.pc + Instruction(frame.pc).size();
  return continuationOf(frame, following, stepAndNote(rt, &site, frame));
}

UnnotedStep unnotedStepOf(Opcode opcode) {
  static constexpr UnnotedStep kSteps[] = {
#define KILN_OPCODE(Name, ...) stepUnnoted<insn::Name, interpreter::execute##Name>,
#include "frontend/bytecode/Opcodes.def"
  };
  return kSteps[static_cast<size_t>(opcode)];
}

const void *unwind() { return codeOf(*rt.topFrame).addressOfHandler(*rt.topFrame); }

const void *operatorOf(Opcode opcode) {
  if (opcode == Opcode::InstanceOf)
    return reinterpret_cast<const void *>(&instanceOfOperator);
  switch (opcode) {
#define KILN_CASE(Name, ...)                                                                       \
  case Opcode::Name:                                                                               \
    return reinterpret_cast<const void *>(&__VA_ARGS__);
#define KILN_ARITHMETIC_OPERATOR(Name) KILN_CASE(Name, arithmetic<Opcode::Name, op##Name>)
#define KILN_BINARY_OPERATOR(Name) KILN_CASE(Name, binaryOperator<op##Name>)
#define KILN_UNARY_OPERATOR(Name) KILN_CASE(Name, unaryOperator<op##Name>)
#include "runtime/core/vm/Operators.def"
    KILN_CASE(StrictEqual, strictEqualOperator)
    KILN_CASE(TypeOfIs, typeOfIsOperator)
#undef KILN_CASE
  default:
    return nullptr;
  }
}

Result<Value> getNamed(SiteFeedback &site, Value object, PropertyCache &cache, const Value &key) {
  // Once a site has seen too many receivers, there is nothing more to note. It is asked last, since
  // it is seldom in the processor's cache.
  Value value = (cache.isMegamorphic || (object.isObject() && object.asObject()->isDictionary())) &&
                        site.isOverflowed(Observation::Kind::Header)
                    ? tryGlobalLoad(rt, object, PropertyKey::fromName(key))
                    : tryCachedLoad(object, cache);
  return value.isEmpty() ? getAnyNamed(site, object, cache) : value;
}

Result<Value> setNamed(SiteFeedback &site, Value object, PropertyCache &cache, Value value,
                       const Value &key) {
  const CacheEntry *entry =
      object.isObject() ? findEntry(cache, object.asObject()->shapeIndex()) : nullptr;
  if (entry != nullptr &&
      tryCachedStore(rt, object.asObject(), PropertyKey::fromName(key), value, *entry))
    return Value::undefined();
  return setAnyNamed(site, object, cache, value);
}

Result<Value> getKeyed(SiteFeedback &site, Value object, Value key) {
  noteInputs(site, object, key);
  if (key.isInt32() && key.asInt32() >= 0)
    if (Value element = loadElement(object, key.asInt32()); !element.isEmpty())
      return element;
  frameAt(site);
  return noted(site, kiln::getKeyed(rt, object, key));
}

Result<Value> setKeyed(SiteFeedback &site, Value object, Value key, Value value) {
  noteInputs(site, object, key, value);
  if (key.isInt32() && key.asInt32() >= 0 && tryStoreElement(rt, object, key.asInt32(), value))
    return Value::undefined();
  return asValue(kiln::setKeyed(rt, object, key, value, frameAt(site).code->record->isStrict));
}

Result<Value> construct(SiteFeedback &site, Value callee, Value newTarget, const Value *args,
                        uint32_t count) {
  if (!callee.hasKind(CellKind::Function) ||
      site.lastCallee !=
          static_cast<uint32_t>(reinterpret_cast<uint64_t>(newTarget.as<Function>()->code)))
    site.noteConstruction(rt, callee, newTarget);
  frameAt(site);
  return opConstruct(rt, callee, newTarget, args, count);
}

void noteCallee(SiteFeedback &site, const Function *callee, Value receiver) {
  site.noteCallee(callee, receiver);
}

bool isTruthy(Value value) { return toBoolean(value); }

void writeBarrier(Cell *owner, const Value *slot) { rt.heap.writeBarrier(owner, slot, *slot); }

} // namespace kiln::baseline
