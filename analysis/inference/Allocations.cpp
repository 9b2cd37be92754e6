//===- Allocations.cpp - The objects that instructions make ---------------===//

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxTupleLength = 8;
constexpr uint32_t kMaxClosuresPerFunction = 64;

} // namespace

Object &Evaluator::allocate(ObjectKind kind, TypeSet type, uint32_t tag) {
  uint64_t identity = mixHash(pairKey(type.bits(), tag), static_cast<uint64_t>(kind));
  for (auto [known, object] : site().products)
    if (known == identity)
      return *object;
  Object &object = heap.create(kind, type);
  object.birth = &site();
  site().products.emplace_back(identity, &object);
  if (!type.maybe(types::Object | types::OtherObject | types::Internal))
    heap.setPrototype(object, Heap::valueOf(solver.builtins.prototypeOf(type.first())));
  return object;
}

Object &Evaluator::allocate(ObjectKind kind, std::string_view prototype, uint32_t tag) {
  Object &parent = solver.builtins.at(prototype);
  TypeSet type = kind == ObjectKind::Plain ? types::Object : types::OtherObject;
  Object &object = allocate(kind, type, parent.id << 4 | tag);
  heap.setPrototype(object, Heap::valueOf(parent));
  return object;
}

Value Evaluator::newArray(const Value &elements, uint32_t tag) {
  Value array = Heap::valueOf(allocate(ObjectKind::Array, types::Array, tag));
  addElement(array, elements);
  return array;
}

Value Evaluator::newTuple(const std::vector<Value> &elements, uint32_t tag) {
  Object &array = allocate(ObjectKind::Array, types::Array, tag);
  while (elements.size() <= kMaxTupleLength && array.slots.size() < elements.size()) {
    array.slots.push_back(&heap.createCell());
    array.slots.back()->leaks = array.hasEscaped;
    heap.wake(array.elements);
  }
  for (uint32_t i = 0; i < elements.size(); ++i)
    storeElement(array, i, heap.narrowed(elements[i], types::Any));
  return Heap::valueOf(array);
}

Value Evaluator::newArguments(TypeSet type, uint32_t first) {
  Arguments arguments = ownArguments();
  first = std::min<size_t>(first, arguments.values.size());
  Object &list = allocate(ObjectKind::Array, type);
  if (type == types::Arguments)
    list.frame = &variant;
  for (uint32_t i = first; i < arguments.values.size(); ++i) {
    if (list.slots.size() == i - first) {
      list.slots.push_back(&heap.createCell());
      list.slots.back()->leaks = list.hasEscaped;
      heap.wake(list.elements);
    }
    heap.write(*list.slots[i - first], arguments.values[i]);
  }
  heap.write(list.elements, arguments.spread);
  return Heap::valueOf(list);
}

Value Evaluator::newObject(const insn::NewObject &instruction) {
  Object &object = allocate(ObjectKind::Plain, types::Object);
  object.isBuiltInView = true;
  heap.setPrototype(object, Heap::valueOf(solver.builtins.prototypeOf(ValueType::Object)));
  uint32_t reg = instruction.values.first;
  for (uint32_t name : plan.image.list(instruction.keys))
    heap.storeProperty(object, keyOf(name), registers[reg++]);
  return Heap::valueOf(object);
}

Value Evaluator::newScope(uint32_t info) {
  Object &scope = allocate(ObjectKind::Scope, types::Internal);
  while (scope.slots.size() < plan.image.scope(info).slotCount)
    scope.slots.push_back(&heap.createCell());
  return Heap::valueOf(scope);
}

Value Evaluator::newClosure(const insn::NewClosure &instruction) {
  FunctionPlan &code = solver.planOf({plan.function.unit, instruction.function});
  bool isNew = site().products.empty();
  bool isAtLimit = code.closureCount >= kMaxClosuresPerFunction || heap.isOverBudget();
  if (isNew && code.sharedClosure != kNone && (isAtLimit || code.isBuiltin())) {
    heap[code.sharedClosure].isShared = true;
    site().products.emplace_back(0, &heap[code.sharedClosure]);
  } else if (isNew) {
    Object &closure = allocate(ObjectKind::Closure, types::Function);
    closure.function = &code;
    for (uint32_t i = 0; i < instruction.scopes.count; ++i)
      closure.slots.push_back(&heap.createCell());
    code.sharedClosure = closure.id;
    ++code.closureCount;
  }
  Object &closure = *site().products.front().second;
  for (uint32_t i = 0; i < instruction.scopes.count; ++i)
    heap.write(*closure.slots[i], registers[instruction.scopes.first + i]);
  return Heap::valueOf(closure);
}

Value Evaluator::setUpClass(const Value &constructor, const Value &parent) {
  Object &prototype = allocate(ObjectKind::Plain, types::Object);
  prototype.isPrototype = true;
  Value base = heap.narrowed(parent, types::AnyObject);
  Value inherited = heap.joined(getProperty(base, keys::Prototype), parent.primitives(types::Null));
  if (parent.maybe(types::Empty))
    inherited = Heap::valueOf(solver.builtins.prototypeOf(ValueType::Object));
  heap.setPrototype(prototype, inherited);
  heap.storeProperty(prototype, keys::Constructor, constructor);
  for (ObjectId id : heap.objectsOf(constructor)) {
    heap.storeProperty(heap[id], keys::Prototype, Heap::valueOf(prototype));
    heap.setPrototype(heap[id], base);
  }
  return Heap::valueOf(prototype);
}

Value Evaluator::newCoroutine() {
  const FunctionRecord &record = plan.record;
  if (record.isGenerator && !record.isAsync)
    variant.coroutine = &allocate(ObjectKind::Iterator, "%GeneratorPrototype%");
  else if (record.isGenerator)
    variant.coroutine = &allocate(ObjectKind::Iterator, "%AsyncGeneratorPrototype%");
  else
    variant.coroutine = &allocate(ObjectKind::Promise, "Promise.prototype");
  Value coroutine = Heap::valueOf(*variant.coroutine);
  heap.write(variant.result, coroutine);
  // Their results arrive through promises that native code makes.
  if (record.isGenerator && record.isAsync)
    heap.escape(coroutine);
  return coroutine;
}

} // namespace kiln::inference
