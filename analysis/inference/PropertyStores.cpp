//===- PropertyStores.cpp - Writing, defining and deleting properties -----===//

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

/// A store that is always this far out is likely to make its array sparse.
constexpr double kSparseIndex = 0x1p22;

} // namespace

Value Evaluator::settersFor(const Value &holders, Key key, uint32_t depth) {
  Value setters;
  if (key == kNone || depth > kMaxChainLength)
    return setters;
  Value parents;
  for (ObjectId id : heap.objectsOf(holders)) {
    Property &property = solver.builtins.property(heap[id], key);
    // An own data property hides the chain, and its stores need not wake this site.
    if (property.exists() && !property.isAccessor())
      continue;
    if (depth > 0)
      heap.read(property.cell);
    if (property.isAccessor()) {
      site().mayRunCode = true;
      heap.join(setters, heap.joined(Value::undefined(), heap.read(*property.setter)));
    } else {
      parents.objects = heap.sets.unite(parents.objects, heap.read(heap[id].prototype).objects);
    }
  }
  return parents.objects == 0 ? setters : heap.joined(setters, settersFor(parents, key, depth + 1));
}

void Evaluator::storeThroughUnknown(Key key, const Value &value) {
  site().mayRunCode = true;
  heap.escape(value);
  if (key != kNone)
    heap.write(heap.storedThroughUnknown(key), value);
}

void Evaluator::setProperty(const Value &receiver, Key key, const Value &value) {
  if (key == keys::Proto)
    return setPrototypeOf(receiver, value);
  if (receiver.isUnknown)
    storeThroughUnknown(key, value);
  std::map<ObjectId, Value> setters;
  for (ObjectId id : heap.objectsOf(receiver)) {
    Object &object = heap[id];
    if (key == keys::Length && object.kind == ObjectKind::Array)
      continue;
    // Compilers start a CommonJS file with `exports.name = void 0`.
    if (object.isExports && value.types == types::Undefined &&
        plan.record.kind == FunctionKind::TopLevel)
      continue;
    Value self = Heap::valueOf(object);
    Value found = settersFor(self, key);
    if (found.isBottom())
      heap.storeProperty(object, key, value);
    if (found.isUnknown)
      callUnknown({self, {{value}}});
    for (ObjectId setter : heap.objectsOf(found))
      heap.join(setters[setter], self);
  }
  for (const auto &[setter, receivers] : setters)
    callObject(heap[setter], {receivers, {{value}}, Value::undefined(), Route::Accessor});
}

void Evaluator::defineProperty(const Value &receiver, Key key, const Value &value) {
  if (receiver.isUnknown)
    storeThroughUnknown(key, value);
  for (ObjectId id : heap.objectsOf(receiver)) {
    solver.builtins.property(heap[id], key);
    heap.storeProperty(heap[id], key, value);
  }
}

void Evaluator::defineAccessor(const Value &receiver, const Value &key, const Value &getter,
                               const Value &setter) {
  if (receiver.isUnknown || key.singleKey() == kNone) {
    heap.escape(getter);
    heap.escape(setter);
    heap.expose(receiver);
    return defineKeyed(receiver, key, Value::unknown());
  }
  for (ObjectId id : heap.objectsOf(receiver))
    heap.storeAccessor(heap[id], key.singleKey(), getter, setter);
}

void Evaluator::defineKeyed(const Value &receiver, const Value &key, const Value &value) {
  if (key.types.empty())
    return;
  if (key.singleKey() != kNone) {
    defineProperty(receiver, key.singleKey(), value);
    return makeIrregular(heap.narrowed(receiver, types::Object));
  }
  if (receiver.isUnknown)
    storeThroughUnknown(kNone, value);
  bool mayBeName = key.maybe(kNameTypes);
  for (ObjectId id : heap.objectsOf(receiver)) {
    Object &object = heap[id];
    if (object.kind == ObjectKind::Array) {
      if (key.is(types::Number) && key.range.low >= kSparseIndex)
        heap.makeIrregular(object);
      storeElement(object, mayBeName ? kNone : key.singleIndex(), value);
    } else if (object.kind != ObjectKind::TypedArray) {
      if (object.isBuiltInView)
        heap.note(Instability::Kind::ComputedKey, Subject::Field, "");
      heap.storeComputed(object, value);
    }
  }
}

/// The source in `target[key] = source[key]`, which is how mixins copy each property to its like.
std::optional<Reg> Evaluator::copiedObject(const insn::SetKeyed &store) const {
  if (stepIndex == plan.blocks[blockIndex].firstStep)
    return std::nullopt;
  Instruction previous = plan.steps[stepIndex - 1].instruction;
  const auto &load = previous.as<insn::GetKeyed>();
  if (!previous.is<insn::GetKeyed>() || load.dst != store.value || load.key != store.key ||
      load.dst == load.object)
    return std::nullopt;
  bool isMixin = registers[store.key].is(types::String) &&
                 registers[store.key].singleKey() == kNone &&
                 registers[load.object].is(types::Object | types::Function | types::Nullish);
  return isMixin ? std::optional<Reg>(load.object) : std::nullopt;
}

void Evaluator::evaluateSetKeyed(const insn::SetKeyed &store) {
  site().receiver = registers[store.object];
  std::optional<Reg> copied = copiedObject(store);
  if (!copied)
    return setKeyed(registers[store.object], registers[store.key], registers[store.value]);
  Value source = registers[*copied];
  for (uint32_t depth = 0; source.objects != 0 && depth < kMaxChainLength; ++depth) {
    copyProperties(registers[store.object], source);
    source = heap.filtered(prototypeOf(source),
                           [](const Object &object) { return object.kind != ObjectKind::Builtin; });
  }
}

void Evaluator::setKeyed(const Value &receiver, const Value &key, const Value &value) {
  if (key.singleKey() == kNone)
    return defineKeyed(receiver, key, value);
  setProperty(receiver, key.singleKey(), value);
  makeIrregular(heap.narrowed(receiver, types::Object));
}

void Evaluator::deleteKeyed(const Value &receiver, const Value &key) {
  for (ObjectId id : heap.objectsOf(receiver)) {
    Object &object = heap[id];
    if (!object.isBuiltInView)
      continue;
    object.isIrregular = true;
    Key name = key.singleKey();
    if (name == kNone)
      object.losesAnyProperty = true;
    else
      heap.property(object, name).isDeleted = true;
    heap.note(Instability::Kind::DeletedProperty, Subject::Field,
              name == kNone ? "" : heap.keys.text(name));
  }
}

void Evaluator::copyProperties(const Value &target, const Value &source) {
  makeIrregular(heap.narrowed(target, types::Object));
  copyValues(target, source);
}

void Evaluator::spreadProperties(const insn::CopyProperties &spread) {
  const Value &target = registers[spread.target];
  const Value &source = site().receiver = registers[spread.source];
  if (spread.excluded.count != 0)
    return copyProperties(target, source);
  for (ObjectId id : heap.objectsOf(target))
    heap[id].takesCopies = true;
  copyValues(target, source);
}

void Evaluator::copyValues(const Value &target, const Value &source) {
  Value anyKey = Value::of(types::String);
  if (source.isUnknown || source.maybe(types::String))
    defineKeyed(target, anyKey, getKeyed(source, anyKey));
  for (ObjectId id : heap.objectsOf(source)) {
    Object &object = heap[id];
    heap.read(object.revision);
    if ((object.kind != ObjectKind::Plain && object.kind != ObjectKind::Closure) ||
        object.hasEscaped) {
      defineKeyed(target, anyKey, ownValues(Heap::valueOf(object)));
      continue;
    }
    if (!object.computed.value.isBottom())
      defineKeyed(target, anyKey, heap.read(object.computed));
    for (size_t next = 0; next < object.properties.size();) {
      Property &property = *object.properties[next++];
      ++heap.work;
      bool isHidden = (object.kind == ObjectKind::Closure && property.key == keys::Prototype) ||
                      (object.isPrototype && property.key == keys::Constructor);
      if (property.exists() && !isHidden)
        defineProperty(target, property.key,
                       property.isAccessor() ? getProperty(Heap::valueOf(object), property.key)
                                             : heap.read(property.cell));
    }
  }
}

void Evaluator::setPrototypeOf(const Value &value, const Value &prototype) {
  if (value.isUnknown)
    heap.escape(prototype);
  makeIrregular(value);
  for (ObjectId id : heap.objectsOf(value))
    heap.setPrototype(heap[id], prototype);
}

void Evaluator::makeIrregular(const Value &value) {
  for (ObjectId id : heap.objectsOf(value))
    heap.makeIrregular(heap[id]);
}

} // namespace kiln::inference
