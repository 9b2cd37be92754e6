//===- Noting.cpp - Notes what an instruction does ------------------------===//

#include "jit/code/CodeModule.h"
#include "jit/feedback/Profile.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/Array.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/PropertyAccess.h"

namespace kiln {
namespace {

using Kind = Observation::Kind;

/// By Kind.
constexpr size_t kMaxObservations[] = {8, 6, 4, 1, 1, 1};

struct ObservedValue {
  SiteFeedback *site;
  Kind kind;
  Value value;
  /// Of the site's unit, which may be null.
  const Cell *keeper;
};
std::vector<ObservedValue> observedValues;
/// The first this many are old.
size_t oldObservedValues = 0;

/// Sites are noted only while their function runs.
Unit &notingUnit() { return *kilnRuntime.topFrame->code->unit; }

void noteValue(SiteFeedback &site, Kind kind, Value value) {
  if (site.observe(kind, value.bits()) && value.isCell())
    observedValues.push_back({&site, kind, value, notingUnit().keeper});
}

void noteCode(SiteFeedback &site, Kind kind, const Code *code) {
  if (site.observe(kind, reinterpret_cast<uint64_t>(code)) && code->unit && code->unit->keeper)
    observedValues.push_back({&site, kind, code->unit->keeper, notingUnit().keeper});
}

void noteHeader(Runtime &rt, SiteFeedback &site, uint64_t header) {
  Cell cell{header};
  cell.removeGcState(UINT8_MAX);
  if (isArrayKind(cell.kind()))
    cell.setKind(CellKind::ArrayInt32);
  // Dictionaries are not told apart, and there may be any number of their shapes.
  if (cell.layoutIndex() == kDictionaryLayout)
    site.overflow(Kind::Header);
  else if (site.observe(Kind::Header, cell.header))
    rt.topFrame->code->unit->keepShape(cell.shapeIndex());
}

void noteFunction(SiteFeedback &site, Kind kind, Value value) {
  if (value.hasKind(CellKind::Function))
    noteCode(site, kind, value.as<Function>()->code);
  else
    site.overflow(kind);
}

void noteRead(Runtime &rt, SiteFeedback &site, Value object, Value key) {
  site.runsCode = site.runsCode || getKeyedPure(rt, object, key).isEmpty();
}

/// A build must know which methods the program replaces, and a watch counts that.
void watchInherited(Runtime &rt, Object *object, PropertyKey key) {
  PropertyLookup found = lookupProperty(rt, object, key);
  if (found.holder != nullptr && found.holder != object && !isWatched(rt, found.holder, key))
    watchProperty(rt, found.holder, key);
}

/// Such as an enumeration or a namespace.
bool isPlainObject(Runtime &rt, Value value) {
  return value.hasKind(CellKind::Object) &&
         value.asObject()->prototype(rt) == rt.intrinsic(IntrinsicId::ObjectPrototype);
}

/// The function that a read of `key` gives, if it takes no code to find.
void noteMethod(Runtime &rt, SiteFeedback &site, Value object, PropertyKey key,
                Kind kind = Kind::Callee) {
  Value method = getPropertyPure(rt, object, key);
  noteFunction(site, kind, method.isEmpty() ? Value::undefined() : method);
}

/// The trap is the callee. Reflect.get stands for a `get` that is absent, since it does the same.
void noteTrap(Runtime &rt, SiteFeedback &site, Value object, PropertyKey trap) {
  if (!object.is<Proxy>() || site.isOverflowed(Kind::Callee))
    return;
  if (trap == names::get && untrappedTarget(rt, object.asObject(), {trap}))
    noteMethod(rt, site, rt.intrinsic(IntrinsicId::Reflect), trap);
  else if (Object *handler = object.as<Proxy>()->handler())
    noteMethod(rt, site, handler, trap);
}

void noteOperands(Runtime &rt, SiteFeedback &site, Frame &frame) {
  Instruction instruction(frame.pc);
  const Value *registers = frame.registers();
  TypeSet *input = site.inputs();
  instruction.forEachUse([&](Reg index) { *input++ |= typeOfValue(registers[index]); });

  const auto &call = instruction.as<insn::CallMethod>();
  switch (instruction.opcode()) {
  case Opcode::GetNamed: {
    Value object = registers[instruction.as<insn::GetNamed>().object];
    if (isWatchable(object) || isPlainObject(rt, object))
      noteValue(site, Kind::Holder, object);
    else
      site.overflow(Kind::Holder);
    site.noteReceiver(rt, object);
    noteTrap(rt, site, object, names::get);
    PropertyKey key = frame.code->unit->key(instruction.as<insn::GetNamed>().name);
    // The shapes tell whether it runs code, as long as they are all known.
    if (site.isOverflowed(Kind::Header) || !object.hasKind(CellKind::Object))
      noteRead(rt, site, object, key.encoded());
    else if (!rt.options.profileOut.empty() && !key.isPrivate())
      watchInherited(rt, object.asObject(), key);
    return;
  }
  case Opcode::IterOpen: {
    Value iterable = registers[instruction.as<insn::IterOpen>().iterable];
    // The same goes for iterating over one with named properties, such as the result of a match.
    if (iterable.is<Array>() && iterable.asObject()->shapeIndex() != kArrayShape)
      site.inputs()[0] |= types::OtherObject;
    if (iterable.hasKind(CellKind::Object) && !site.isOverflowed(Kind::Callee))
      noteMethod(rt, site, iterable, symbols::iterator);
    return;
  }
  case Opcode::IterStep: {
    const auto &step = instruction.as<insn::IterStep>();
    if (registers[step.next].hasKind(CellKind::Function))
      site.noteCallee(registers[step.next].as<Function>(), registers[step.iterator]);
    return;
  }
  case Opcode::GetKeyed: {
    const auto &get = instruction.as<insn::GetKeyed>();
    noteTrap(rt, site, registers[get.object], names::get);
    return noteRead(rt, site, registers[get.object], registers[get.key]);
  }
  case Opcode::SetKeyed: {
    const auto &store = instruction.as<insn::SetKeyed>();
    noteTrap(rt, site, registers[store.object], names::set);
    const auto *array = registers[store.object].tryAs<Array>();
    const auto *typed = registers[store.object].tryAs<TypedArray>();
    if (Value key = registers[store.key];
        (array || typed) && key.isNumber() &&
        !(key.asNumber() >= 0 &&
          key.asNumber() < (array ? array->length : static_cast<double>(typed->length))))
      site.result |= types::Undefined;
    return;
  }
  case Opcode::WithHas:
    // This tells the object of a `with` from the variables of an eval that has declared none.
    if (registers[instruction.as<insn::WithHas>().object].asCell()->shapeIndex() != kBareShape)
      site.inputs()[0] |= types::OtherObject;
    return;
  case Opcode::HasProperty:
    return noteTrap(rt, site, registers[instruction.as<insn::HasProperty>().rhs], names::has);
  case Opcode::SetNamed:
    noteTrap(rt, site, registers[instruction.as<insn::SetNamed>().object], names::set);
    [[fallthrough]];
  case Opcode::DefineNamed:
    return site.noteReceiver(rt, registers[instruction.as<insn::SetNamed>().object]);
  case Opcode::CallMethod:
  case Opcode::Call:
    if (Value callee = registers[call.callee]; !callee.hasKind(CellKind::Function)) {
      if (Object *handler = callee.is<Proxy>() ? callee.as<Proxy>()->handler() : nullptr)
        noteMethod(rt, site, handler, names::apply, Kind::SecondCallee);
      return site.overflow(Kind::Callee);
    }
    return site.noteCallee(registers[call.callee].as<Function>(), instruction.is<insn::Call>()
                                                                      ? Value::undefined()
                                                                      : registers[call.receiver]);
  case Opcode::Construct:
  case Opcode::ConstructForward:
    return site.noteConstruction(rt, registers[call.callee],
                                 registers[instruction.as<insn::Construct>().newTarget]);

  default:
    break;
  }
}

void noteResult(Runtime &rt, SiteFeedback &site, Instruction instruction, const Value *registers) {
  const OperandInfo &first = instruction.info().operands[0];
  if (first.kind != OperandKind::Def)
    return;
  Value result = registers[instruction.read<Reg>(first.byteOffset)];
  site.result |= typeOfValue(result);
  if (instruction.is<insn::LoadCapture>() || instruction.is<insn::GetGlobal>() ||
      (instruction.is<insn::GetNamed>() && !site.isOverflowed(Kind::Holder)))
    noteValue(site, Kind::Result, result);
  // Knowing which function, typed array or namespace a variable holds is worth a guard.
  if (instruction.is<insn::GetScoped>() || instruction.is<insn::GetUnitVar>()) {
    if (typeOfValue(result).is(types::Function | types::TypedArray) || isPlainObject(rt, result))
      noteValue(site, Kind::Result, result);
    else
      site.overflow(Kind::Result);
  }
  if (instruction.is<insn::NewObject>())
    noteHeader(rt, site, result.asCell()->header);
  if (instruction.is<insn::GetGlobal>() || instruction.is<insn::GetNamed>()) {
    BuiltinId builtin = result.is<Function>() ? result.as<Function>()->code->builtin : kNoBuiltin;
    if (builtin == kNoBuiltin)
      site.overflow(Kind::Builtin);
    else
      site.observe(Kind::Builtin, static_cast<uint64_t>(builtin));
  }
}

} // namespace

constinit const std::array<TypeSet, kCellKindCount> kTypesOfKinds = [] {
  std::array<TypeSet, kCellKindCount> table;
  for (size_t kind = 0; kind < kCellKindCount; ++kind)
    table[kind] = ir::typeOfKind(static_cast<CellKind>(kind));
  // Code that expects an Array alone exits on one that is not dense.
  table[static_cast<size_t>(CellKind::ArraySlow)] |= types::OtherObject;
  return table;
}();

bool SiteFeedback::observe(Kind kind, uint64_t item) {
  if (isOverflowed(kind))
    return false;
  size_t others = 0;
  for (Observation &seen : observations) {
    if (seen.kind == kind && seen.item == item) {
      seen.hits += seen.hits != UINT32_MAX ? 1 : 0;
      return false;
    }
    others += seen.kind == kind ? 1 : 0;
  }
  if (others == kMaxObservations[static_cast<size_t>(kind)])
    overflow(kind);
  else
    observations.push_front({item, 1, kind});
  return !isOverflowed(kind);
}

std::vector<uint64_t> SiteFeedback::observed(Kind kind) const {
  std::vector<Observation> sorted;
  std::ranges::copy_if(observations, std::back_inserter(sorted),
                       [&](const Observation &seen) { return seen.kind == kind; });
  std::ranges::sort(sorted, std::greater(), &Observation::hits);
  std::vector<uint64_t> items(sorted.size());
  std::ranges::transform(sorted, items.begin(), &Observation::item);
  return items;
}

bool SiteFeedback::hasAny(Kind kind) const {
  return isOverflowed(kind) || std::ranges::count(observations, kind, &Observation::kind) != 0;
}

uint64_t SiteFeedback::only(Kind kind) const {
  if (isOverflowed(kind) || std::ranges::count(observations, kind, &Observation::kind) != 1)
    return 0;
  return std::ranges::find(observations, kind, &Observation::kind)->item;
}

void traceObservedValues(Tracer &tracer) {
  if (!tracer.isFullCollection())
    for (const ObservedValue &seen : std::span(observedValues).subspan(oldObservedValues))
      tracer.visit(seen.value);
  oldObservedValues = observedValues.size();
}

void sweepObservedValues(Tracer &tracer) {
  std::erase_if(observedValues, [&](const ObservedValue &seen) {
    if (!tracer.isLive(seen.keeper))
      return true;
    if (tracer.isLive(seen.value))
      return false;
    seen.site->overflow(seen.kind);
    seen.site->observations.remove_if(
        [&](const Observation &each) { return each.kind == seen.kind; });
    return true;
  });
  oldObservedValues = observedValues.size();
}

void SiteFeedback::noteCallee(const Function *callee, Value receiver) {
  auto address = reinterpret_cast<uint64_t>(callee->code);
  noteCode(*this, Kind::Callee, callee->code);
  BuiltinId builtin = callee->code->builtin;
  if (builtin != kNoBuiltin && !isOverflowed(Kind::SecondCallee) &&
      builtinInfo(builtin).owner == "Function.prototype")
    noteFunction(*this, Kind::SecondCallee, receiver);
  else if (callee->code->step == stepGenerator && !isOverflowed(Kind::SecondCallee))
    noteFunction(*this, Kind::SecondCallee,
                 receiver.hasKind(CellKind::Generator) ? receiver.as<Generator>()->callee
                                                       : Value::undefined());
  else
    lastCallee = static_cast<uint32_t>(address);
}

void SiteFeedback::noteConstruction(Runtime &rt, Value callee, Value newTarget) {
  noteFunction(*this, Kind::Callee, callee);
  noteFunction(*this, Kind::SecondCallee, newTarget);
  if (!newTarget.is<Function>())
    return;
  lastCallee = static_cast<uint32_t>(reinterpret_cast<uint64_t>(newTarget.as<Function>()->code));
  // Until its first instance is done, a constructor's inline capacity may still grow.
  if (const FunctionRareData *rare = newTarget.as<Function>()->rareData;
      rare != nullptr && rare->instanceHeader != 0)
    noteHeader(rt, *this, rare->instanceHeader);
}

void SiteFeedback::noteReceiver(Runtime &rt, Value receiver) {
  inputs()[0] |= typeOfValue(receiver);
  if (!isOverflowed(Kind::Header) && receiver.isObject())
    noteHeader(rt, *this, receiver.asCell()->header);
}

void Profile::noteEntry(Runtime &rt, Frame &frame) {
  if (frame.thisValue.hasKind(CellKind::Object))
    noteHeader(rt, entry, frame.thisValue.asCell()->header);
  else
    entry.overflow(Kind::Header);
  receiver |= typeOfValue(frame.thisValue);
  for (size_t i = 0; i < parameters.size(); ++i)
    parameters[i] |= typeOfValue(frame.registers()[i]);
}

std::optional<Result<Value>> stepAndNote(Runtime &rt, SiteFeedback *site, Frame &frame) {
  Instruction instruction(frame.pc);
  const uint8_t *following = frame.pc + instruction.size();
  if (site != nullptr)
    noteOperands(rt, *site, frame);
  if (std::optional<Result<Value>> result = stepFrame(rt, frame))
    return result;
  if (frame.pc != following && instruction.branches())
    return std::nullopt;
  if (Instruction(frame.pc).is<insn::Catch>())
    return std::nullopt;
  // A test has taken the jump after it too, which does no harm to repeat.
  frame.pc = following;
  if (site != nullptr)
    noteResult(rt, *site, instruction, frame.registers());
  return std::nullopt;
}

} // namespace kiln
