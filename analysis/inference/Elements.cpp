//===- Elements.cpp - Arrays, collections, iteration and coroutines -------===//

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

constexpr TypeSet kOwnIterators = types::Array | types::TypedArray | types::String;

Value typedElement(TypeSet type) {
  switch (type.first()) {
  case ValueType::Int8Array:
    return Value::integer({INT8_MIN, INT8_MAX});
  case ValueType::Uint8Array:
  case ValueType::Uint8ClampedArray:
    return Value::integer({0, UINT8_MAX});
  case ValueType::Int16Array:
    return Value::integer({INT16_MIN, INT16_MAX});
  case ValueType::Uint16Array:
    return Value::integer({0, UINT16_MAX});
  case ValueType::Int32Array:
    return Value::integer(kInt32Range);
  case ValueType::Uint32Array:
    return Value::integer(kUint32Range);
  default:
    return Value::of(types::Number);
  }
}

} // namespace

Value Evaluator::elementOf(Object &object, uint32_t index) {
  if (object.kind == ObjectKind::TypedArray)
    return object.type == types::OtherObject ? object.elements.value : typedElement(object.type);
  heap.read(object.revision);
  if (object.hasEscaped)
    return Value::unknown();
  Value element = heap.read(object.elements);
  if (index == kNone) {
    for (Cell *slot : object.slots)
      heap.join(element, heap.read(*slot));
  } else if (index < object.slots.size()) {
    heap.join(element, heap.read(*object.slots[index]));
  }
  return element;
}

Value Evaluator::keysOf(Object &collection) {
  heap.read(collection.revision);
  return collection.hasEscaped ? Value::unknown() : heap.read(collection.keys);
}

Value Evaluator::elementsOf(const Value &value) {
  Value result = value.isUnknown ? Value::unknown() : Value();
  for (ObjectId id : heap.objectsOf(value)) {
    Object &object = heap[id];
    bool isArrayLike = object.kind == ObjectKind::Plain || object.kind == ObjectKind::Other;
    heap.join(result, isArrayLike ? ownValues(Heap::valueOf(object)) : elementOf(object));
  }
  return result;
}

void Evaluator::storeElement(Object &object, uint32_t index, const Value &value) {
  heap.logStore(object, kNone, value);
  // The slots of a tuple differ on purpose.
  if (index < object.slots.size()) {
    Value stored = value;
    stored.wasStored = true;
    return heap.write(*object.slots[index], stored);
  }
  // A later load has its own chance to find nothing.
  Value element = value;
  if (!element.types.empty())
    element.missingAt = 0;
  element.mayBeNaN = false;
  heap.write(object.elements, element, Subject::Element, "");
}

void Evaluator::addElement(const Value &array, const Value &element) {
  if (array.isUnknown)
    heap.escape(element);
  for (ObjectId id : heap.objectsOf(array)) {
    if (heap[id].kind == ObjectKind::Plain)
      heap.storeComputed(heap[id], element);
    else if (heap[id].kind != ObjectKind::TypedArray)
      storeElement(heap[id], kNone, element);
  }
}

Value Evaluator::newIterator(const Value &element, std::string_view prototype) {
  Object &iterator = allocate(ObjectKind::Iterator, prototype);
  heap.write(iterator.elements, element);
  return Heap::valueOf(iterator);
}

Value Evaluator::openIterator(const Value &iterable, Value &next) {
  Value iterator = heap.narrowed(iterable, kOwnIterators);
  next = iterator.types.empty() ? Value() : Value::integer({0, 0});
  Value others = heap.narrowed(iterable, types::AnyObject - kOwnIterators);
  if (others.types.empty())
    return iterator;
  heap.join(next, Value::of(types::Function | types::Empty));
  if (others.isUnknown)
    heap.join(iterator, heap.narrowed(Value::unknown(), types::AnyObject));
  for (ObjectId id : heap.objectsOf(others)) {
    Object &object = heap[id];
    Value self = Heap::valueOf(object);
    if (object.kind == ObjectKind::Iterator) {
      heap.join(iterator, self);
    } else if (object.kind == ObjectKind::Map) {
      Value entry = newTuple({keysOf(object), elementOf(object)}, object.id);
      heap.join(iterator, newIterator(entry, "%MapIteratorPrototype%"));
    } else if (object.kind == ObjectKind::Set || object.kind == ObjectKind::Array ||
               object.kind == ObjectKind::TypedArray) {
      bool isSet = object.kind == ObjectKind::Set;
      heap.join(iterator, newIterator(elementOf(object), isSet ? "%SetIteratorPrototype%"
                                                               : "%ArrayIteratorPrototype%"));
    } else {
      Value opened = callImplicitly(getProperty(self, keys::Iterator), self, {});
      heap.join(iterator, heap.narrowed(opened, types::AnyObject));
    }
  }
  return iterator;
}

/// Always an iterator object, even where a loop needs none.
Value Evaluator::getIterator(const Value &iterable) {
  Value next;
  Value opened = openIterator(iterable, next);
  Value iterator = heap.narrowed(opened, types::AnyObject - kOwnIterators);
  if (Value lists = heap.narrowed(opened, types::Array | types::TypedArray); !lists.isBottom())
    heap.join(iterator, newIterator(elementsOf(lists), "%ArrayIteratorPrototype%"));
  if (opened.maybe(types::String))
    heap.join(iterator, newIterator(Value::of(types::String), "%StringIteratorPrototype%"));
  return iterator;
}

Value Evaluator::stepIterator(const Value &iterator, const Value &next) {
  Value result = iterator.isUnknown ? Value::unknown() : iterator.primitives(types::String);
  result.key = kNone;
  for (ObjectId id : heap.objectsOf(iterator)) {
    Object &object = heap[id];
    if (object.kind == ObjectKind::Array || object.kind == ObjectKind::TypedArray ||
        object.kind == ObjectKind::Iterator) {
      Value element = elementOf(object, next.singleIndex());
      if (element.isBottom() && object.hasHoles) {
        solver.noteNothingFound(site());
        element = solver.missingValue(site(), Absence::Rare);
      }
      heap.join(result, element);
      continue;
    }
    Value self = Heap::valueOf(object);
    Value answers = callImplicitly(getProperty(self, keys::Next), self, {});
    getProperty(answers, keys::Done);
    // The last answer need not have a value, and it is never used.
    Value value = getProperty(answers, keys::Value);
    site().foundNothing = false;
    heap.join(result, value.types.empty() ? Value() : value);
  }
  return result;
}

Value Evaluator::iterate(const Value &iterable) {
  Value next;
  Value iterator = openIterator(iterable, next);
  return stepIterator(iterator, Value::size());
}

Value Evaluator::takeFromIterator(Instruction instruction) {
  const auto &take = instruction.as<insn::IterTake>();
  Value &next = registers[take.next];
  if (instruction.is<insn::IterTake>()) {
    Value element = orMissing(stepIterator(registers[take.iterator], next), Absence::Rare);
    if (next.maybe(types::Int32))
      next.range = next.range.isSingle() ? Range{next.range.low + 1, next.range.low + 1}
                                         : Value::size().range;
    return element;
  }
  if (next.maybe(types::Int32))
    next.range = Value::size().range;
  Value element = stepIterator(registers[take.iterator], next);
  registers[take.dst] = Value::undefined();
  flowTo(plan.blockAt(instruction.as<insn::IterStep>().done));
  registers[take.dst] = element;
  if (!element.isBottom())
    flowTo(blockIndex + 1);
  return element;
}

void Evaluator::closeIterator(const Value &iterator) {
  Value custom = heap.filtered(heap.narrowed(iterator, types::Object), [](const Object &object) {
    return object.kind == ObjectKind::Plain;
  });
  if (custom.objects == 0)
    return;
  callImplicitly(getProperty(custom, keys::Return), custom, {});
  site().foundNothing = false;
}

Value Evaluator::awaited(const Value &value) {
  Value result =
      heap.filtered(value, [](const Object &object) { return object.kind != ObjectKind::Promise; });
  for (ObjectId id : heap.objectsOf(value)) {
    Object &object = heap[id];
    if (object.kind == ObjectKind::Promise) {
      heap.join(result, elementOf(object));
    } else if (object.kind == ObjectKind::Other) {
      heap.join(result, Value::unknown());
    } else if (heap.read(heap.property(object, heap.keys.named("then")).cell).objects != 0) {
      heap.expose(Heap::valueOf(object));
      heap.join(result, Value::unknown());
    }
  }
  return result;
}

void Evaluator::suspend(SuspendKind kind, const Value &value) {
  if (!variant.coroutine)
    return;
  if (kind == SuspendKind::Yield)
    heap.write(variant.coroutine->elements, value);
  if (kind != SuspendKind::YieldResult)
    return;
  // The answer of a builtin iterator keeps what was yielded apart from its last value.
  Value custom = heap.filtered(value, [&](Object &answer) {
    heap.write(variant.coroutine->elements, heap.read(answer.elements));
    return answer.isBuiltInView || answer.hasEscaped;
  });
  heap.write(variant.coroutine->elements, getProperty(custom, keys::Value));
}

Value Evaluator::resume() {
  // The Await intrinsic, just before the Suspend, left what it waits for at its site.
  const auto &suspension = plan.steps[stepIndex - 1].instruction.as<insn::Suspend>();
  if (static_cast<SuspendKind>(suspension.kind) == SuspendKind::Await) {
    for (uint32_t i = stepIndex - 1; i-- > 0;)
      if (const Site *await = variant.sites[i].get(); await && await->awaited)
        return awaited(heap.read(*await->awaited));
    return Value::unknown();
  }
  if (!variant.coroutine)
    return Value::unknown();
  return heap.joined(Value::undefined(), keysOf(*variant.coroutine));
}

} // namespace kiln::inference
