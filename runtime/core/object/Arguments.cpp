//===- Arguments.cpp - Arguments objects ----------------------------------===//

#include "runtime/core/object/Arguments.h"

#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

/// The out-of-line slots of a fresh arguments object.
enum ArgumentsSlot : uint8_t { kLength, kCallee, kIterator, kSlotCount };

/// Makes what the realm's arguments objects share.
void prepareRealm(Runtime &rt) {
  Realm &realm = *rt.realm;
  // Populating Array.prototype records its original `values`.
  realm.intrinsic(IntrinsicId::ArrayPrototype)->materialize(rt);
  auto headerFor = [&](CellKind kind, Attributes calleeAttributes) {
    Layout *layout = &rt.shapes.ensureLayout(emptyLayoutOf(kind));
    layout = &rt.shapes.withProperty(*layout, names::length, attribute::kHidden);
    layout = &rt.shapes.withProperty(*layout, names::callee, calleeAttributes);
    layout = &rt.shapes.withProperty(*layout, symbols::iterator, attribute::kHidden);
    return pinnedHeader(rt, kind, layout->index, realm.intrinsic(IntrinsicId::ObjectPrototype));
  };
  realm.sloppyArgumentsHeader = headerFor(CellKind::Arguments, attribute::kHidden);
  realm.strictArgumentsHeader = headerFor(CellKind::Arguments, attribute::kAccessor);
  realm.mappedArgumentsHeader = headerFor(CellKind::MappedArguments, attribute::kHidden);
}

Storage *createStorage(Runtime &rt, Value callee, const Value *args, uint32_t count) {
  if (rt.realm->sloppyArgumentsHeader == 0) [[unlikely]]
    prepareRealm(rt);
  Array *elements = Array::create(rt, count, CellKind::ArrayAny);
  std::copy_n(args, count, elements->elements);
  elements->length = count;
  rt.heap.writeBarrierAll(elements);
  auto *storage =
      rt.heap.allocateCell<Storage>(Cell::makeHeader(Storage::kKind), kSlotCount * sizeof(Value));
  storage->slotCount = kSlotCount;
  storage->flags = storage->intrinsic = 0;
  storage->elements = elements;
  storage->slots()[kLength] = Value::integer(count);
  storage->slots()[kCallee] = callee;
  storage->slots()[kIterator] = rt.realm->value(RealmValue::ArrayValues);
  return storage;
}

void unmap(Runtime &rt, MappedArguments *arguments, uint32_t index) {
  if (!arguments->unmapped)
    rt.heap.store(arguments, arguments->unmapped, ByteArray::create(rt, arguments->mappedCount));
  arguments->unmapped->data()[index] = 1;
}

Value &aliasOf(Object *object, PropertyKey key) {
  return object->as<MappedArguments>()->scope->slots()[key.asIndex()];
}

bool interceptsMapped(Runtime &, Object *object, PropertyKey key) {
  return key.isIndex() && object->as<MappedArguments>()->isMapped(key.asIndex());
}

Result<bool> getOwnMapped(Runtime &rt, Object *object, PropertyKey key,
                          PropertyDescriptor &descriptor) {
  object->ordinaryGetOwnProperty(rt, key, descriptor);
  descriptor.value = aliasOf(object, key);
  return true;
}

Result<Value> getMapped(Runtime &, Object *object, PropertyKey key, Value) {
  return aliasOf(object, key);
}

/// ECMA-262 #sec-arguments-exotic-objects-defineownproperty-p-desc
Result<bool> defineMapped(Runtime &rt, Object *object, PropertyKey key,
                          const PropertyDescriptor &change) {
  auto *arguments = object->as<MappedArguments>();
  bool freezes = change.has(attribute::kWritable) && !change.isWritable();
  PropertyDescriptor applied = change;
  if (freezes && change.value.isEmpty())
    applied.value = aliasOf(object, key);
  if (!TRY(object->ordinaryDefineOwnProperty(rt, key, applied)))
    return false;
  if (!change.value.isEmpty())
    rt.heap.store(arguments->scope, aliasOf(object, key), change.value);
  if (freezes || change.isAccessor())
    unmap(rt, arguments, key.asIndex());
  return true;
}

Result<bool> deleteMapped(Runtime &rt, Object *object, PropertyKey key) {
  if (!object->ordinaryDeleteProperty(rt, key))
    return false;
  unmap(rt, object->as<MappedArguments>(), key.asIndex());
  return true;
}

} // namespace

constinit const ObjectHooks kMappedArgumentsHooks{.intercepts = interceptsMapped,
                                                  .getOwnProperty = getOwnMapped,
                                                  .defineOwnProperty = defineMapped,
                                                  .deleteProperty = deleteMapped,
                                                  .get = getMapped};

bool MappedArguments::isMapped(uint32_t index) const {
  return index < mappedCount && (!unmapped || unmapped->data()[index] == 0);
}

Object *createArguments(Runtime &rt, Function *callee, const Value *args, uint32_t count) {
  // A sloppy function with parameters gets unmapped arguments only if they are not simple.
  bool exposesCallee =
      callee && !callee->code->record->isStrict && callee->code->record->hasSimpleParameters;
  Storage *storage = createStorage(rt, exposesCallee ? callee : throwingAccessor(rt), args, count);
  auto *arguments = rt.heap.allocateCell<Object>(exposesCallee ? rt.realm->sloppyArgumentsHeader
                                                               : rt.realm->strictArgumentsHeader);
  arguments->storage = storage;
  return arguments;
}

Object *createMappedArguments(Runtime &rt, Function *callee, const Value *args, uint32_t count,
                              Scope *scope) {
  Storage *storage = createStorage(rt, callee, args, count);
  auto *arguments = rt.heap.allocateCell<MappedArguments>(rt.realm->mappedArgumentsHeader);
  arguments->storage = storage;
  arguments->scope = scope;
  arguments->unmapped = nullptr;
  arguments->mappedCount = std::min<uint32_t>(count, callee->code->record->parameterCount);
  return arguments;
}

Array *intactArgumentsElements(Runtime &rt, Object *object) {
  auto hasShapeOf = [&](uint64_t header) {
    return object->shapeIndex() == header >> Cell::kShapeShift;
  };
  bool isMapped = hasShapeOf(rt.realm->mappedArgumentsHeader);
  if (!isMapped && !hasShapeOf(rt.realm->sloppyArgumentsHeader) &&
      !hasShapeOf(rt.realm->strictArgumentsHeader))
    return nullptr;
  Array *elements = object->storage->elements;
  if (elements->kind() != CellKind::ArrayAny ||
      object->storage->slots()[kLength] != Value::integer(elements->length))
    return nullptr;
  if (isMapped) {
    auto *arguments = object->as<MappedArguments>();
    for (uint32_t i = 0; i < arguments->mappedCount; ++i)
      if (arguments->isMapped(i))
        elements->setElement(rt, i, arguments->scope->slots()[i]);
  }
  return elements;
}

void traceMappedArguments(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<MappedArguments>()->scope);
  tracer.visit(cell->as<MappedArguments>()->unmapped);
}

} // namespace kiln
