//===- Properties.cpp - Reading properties --------------------------------===//

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

/// Whether native code gives it properties that the tables do not list.
bool hasUnlistedProperties(const Object &object, bool usesEval) {
  if (object.path == "globalThis")
    return usesEval;
  if (object.kind == ObjectKind::Builtin)
    return !object.path.ends_with("prototype") && !object.path.ends_with("Prototype%") &&
           (!object.builtin || object.path.starts_with("process."));
  return object.kind == ObjectKind::Other;
}

template <typename Visit> void forEachPrimitive(const Value &value, Visit &&visit) {
  if (value.isUnknown)
    return;
  for (TypeSet type : {types::Boolean, types::Number, types::String, types::Symbol, types::BigInt})
    if (value.maybe(type))
      visit(type.first(), value.primitives(type));
}

} // namespace

/// The state of one property read, over all its receivers.
struct Evaluator::Lookup {
  Key key;
  Value result = {};
  /// Each getter, with the receivers that reach it.
  std::map<ObjectId, Value> getters = {};
  /// The holders searched for the current receiver.
  std::vector<ObjectId> visited = {};
  bool isFound = false;
  bool reachesEnd = false;
  std::optional<Absence> absence = {};
};

Property &Evaluator::propertyOf(Object &object, Key key) {
  Property &property = solver.builtins.property(object, key);
  bool needsPrototype = key == keys::Prototype && object.kind == ObjectKind::Closure &&
                        !property.exists() && object.function->record.kind == FunctionKind::Normal;
  // Made only when read before any is assigned, so that `F.prototype = {...}` gives F just one.
  if (needsPrototype) {
    Object &prototype = heap.create(ObjectKind::Plain, types::Object);
    prototype.birth = object.birth;
    prototype.isShared = object.isShared;
    prototype.isPrototype = true;
    heap.setPrototype(prototype, Heap::valueOf(solver.builtins.prototypeOf(ValueType::Object)));
    heap.storeProperty(prototype, keys::Constructor, Heap::valueOf(object));
    heap.write(property.cell, Heap::valueOf(prototype));
  }
  return property;
}

void Evaluator::searchPrototypes(Lookup &lookup, Object &object, const Value &receiver,
                                 uint32_t depth) {
  Value parents = heap.read(object.prototype);
  if (parents.isUnknown) {
    heap.readThroughUnknown(lookup.key);
    heap.join(lookup.result, Value::unknown());
    site().mayRunCode = lookup.isFound = true;
  }
  lookup.reachesEnd |= parents.maybe(types::Null) || parents.isBottom();
  for (ObjectId id : heap.objectsOf(parents)) {
    if (std::ranges::find(lookup.visited, id) != lookup.visited.end())
      continue;
    lookup.visited.push_back(id);
    search(lookup, heap[id], receiver, depth + 1);
  }
}

void Evaluator::search(Lookup &lookup, Object &holder, const Value &receiver, uint32_t depth) {
  auto include = [&](const Value &value) {
    heap.join(lookup.result, value);
    lookup.isFound |= !value.isBottom();
  };
  if (lookup.key == keys::Length && holder.frame)
    return include(argumentCount(*holder.frame));
  if (lookup.key == keys::Length && holder.type.is(types::Array | types::TypedArray))
    return include(Value::size());

  Property &property = propertyOf(holder, lookup.key);
  include(heap.read(property.cell));
  if (property.isAccessor()) {
    Value getters = heap.read(*property.getter);
    for (ObjectId id : heap.objectsOf(getters))
      heap.join(lookup.getters[id], receiver);
    if (getters.isUnknown)
      include(callUnknown({receiver, {}}));
    site().mayRunCode = lookup.isFound = true;
  }
  if (!holder.computed.value.isBottom() && holder.kind != ObjectKind::Iterator) {
    heap.join(lookup.result, heap.read(holder.computed));
    lookup.result.isVague = true;
    if (!property.exists())
      lookup.absence = Absence::Likely;
  }
  if (holder.hasEscaped && (depth == 0 || property.exists()))
    include(heap.read(heap.storedThroughUnknown(lookup.key)));

  if (property.exists()) {
    bool isCertain =
        depth > 0 || property.isPristine || property.isAccessor() || lookup.key == keys::Prototype;
    if (isCertain || (holder.isBuiltInView && !site().mayLackKey))
      return;
    lookup.absence = std::max(lookup.absence.value_or(Absence::Rare),
                              holder.isBuiltInView ? Absence::Likely : Absence::Rare);
    if (holder.kind == ObjectKind::Builtin)
      return;
  } else if (holder.type == types::Function && depth == 0 &&
             (lookup.key == keys::Name || lookup.key == keys::Length)) {
    return include(lookup.key == keys::Name ? Value::of(types::String) : Value::size());
  }
  searchPrototypes(lookup, holder, receiver, depth);
  if (!lookup.isFound &&
      (hasUnlistedProperties(holder, solver.usesEval) || (depth == 0 && holder.isExposed)))
    include(Value::unknown());
}

Value Evaluator::argumentCount(Variant &frame) {
  Value count = heap.read(frame.count);
  if (count.range.isSingle())
    count.literal = Literal::Integer;
  return count;
}

void Evaluator::searchFor(Lookup &lookup, Object &start, const Value &receiver, uint32_t depth) {
  lookup.visited.clear();
  lookup.isFound = lookup.reachesEnd = false;
  search(lookup, start, receiver, depth);
  if (lookup.isFound || !lookup.reachesEnd)
    return;
  lookup.absence = Absence::Likely;
  if (start.computed.value.isBottom())
    solver.noteNothingFound(site());
}

Value Evaluator::finish(Lookup &lookup) {
  for (const auto &[getter, receivers] : lookup.getters)
    heap.join(lookup.result,
              callObject(heap[getter], {receivers, {}, Value::undefined(), Route::Accessor}));
  if (lookup.absence)
    heap.join(lookup.result, solver.missingValue(site(), *lookup.absence));
  return lookup.result;
}

Value Evaluator::getProperty(const Value &receiver, Key key) {
  if (key == keys::Proto)
    return prototypeOf(receiver);
  Lookup lookup{key};
  if (receiver.isUnknown) {
    heap.readThroughUnknown(key);
    solver.builtins.escapeMethods(key);
    lookup.result = Value::unknown();
    site().mayRunCode = true;
  }
  forEachPrimitive(receiver, [&](ValueType type, const Value &part) {
    if (type == ValueType::String && key == keys::Length)
      heap.join(lookup.result, Value::size());
    else
      searchFor(lookup, solver.builtins.prototypeOf(type), part, 1);
  });
  for (ObjectId id : heap.objectsOf(receiver))
    searchFor(lookup, heap[id], Heap::valueOf(heap[id]), 0);
  return finish(lookup);
}

Value Evaluator::getNamed(const Value &receiver, Key key) {
  site().receiver = receiver;
  site().key = key;
  Value value = getProperty(receiver, key);
  Object *owner = heap.soleObject(receiver);
  if (!owner || owner->kind != ObjectKind::Builtin || receiver.maybe(types::Primitive))
    return value;
  if (const Property &property = propertyOf(*owner, key);
      property.isPristine && !property.isAccessor()) {
    std::string prefix = owner->path == "globalThis" ? "" : std::string(owner->path) + ".";
    site().builtinPath = solver.builtins.keep(prefix + heap.keys.text(key));
  }
  return value;
}

Value Evaluator::getGlobal(const insn::GetGlobal &load) {
  Object &global = solver.builtins.at("globalThis");
  Value value = getNamed(Heap::valueOf(global), keyOf(load.name));
  if (load.forTypeof != 0)
    return value;
  // A missing global throws.
  site().foundNothing = false;
  value.missingAt = 0;
  return value;
}

Value Evaluator::getSuper(const Value &home, const Value &key, const Value &receiver) {
  site().mayRunCode = true;
  if (key.singleKey() == kNone || home.isUnknown)
    return getKeyed(prototypeOf(home), key);
  Lookup lookup{key.singleKey()};
  Value parents = prototypeOf(home);
  if (parents.isUnknown)
    lookup.result = getProperty(Value::unknown(), lookup.key);
  for (ObjectId id : heap.objectsOf(parents))
    searchFor(lookup, heap[id], receiver, 1);
  return finish(lookup);
}

Value Evaluator::getComputed(Object &object, uint32_t depth) {
  heap.read(object.revision);
  if (object.hasEscaped || object.kind == ObjectKind::Builtin || object.kind == ObjectKind::Other) {
    heap.expose(Heap::valueOf(object));
    return Value::unknown();
  }
  Value result = heap.read(object.computed);
  // Getters may add properties.
  for (size_t next = 0; next < object.properties.size();) {
    Property &property = *object.properties[next++];
    ++heap.work;
    if (!property.exists() || (depth > 0 && property.key == keys::Constructor))
      continue;
    heap.join(result, heap.read(property.cell));
    if (property.isAccessor()) {
      site().mayRunCode = true;
      heap.join(result, callImplicitly(heap.read(*property.getter),
                                       depth == 0 ? Heap::valueOf(object) : Value::unknown(), {}));
    }
  }
  for (ObjectId id : heap.objectsOf(heap.read(object.prototype)))
    if (heap[id].kind != ObjectKind::Builtin && depth < kMaxChainLength && id != object.id)
      heap.join(result, getComputed(heap[id], depth + 1));
  return result;
}

Value Evaluator::getKeyed(const Value &receiver, const Value &key) {
  if (key.singleKey() != kNone) {
    site().mayLackKey = true;
    return getProperty(receiver, key.singleKey());
  }
  if (key.types.empty())
    return {};
  toPrimitive(key);
  bool mayBeName = key.maybe(kNameTypes);
  Value result;
  if (receiver.isUnknown) {
    if (mayBeName)
      heap.readAnyKeyThroughUnknown();
    site().mayRunCode = true;
    result = Value::unknown();
  }
  if (receiver.maybe(types::String))
    heap.join(result, orMissing(Value::of(types::String),
                                key.isSafeIndex() ? Absence::Rare : Absence::Likely));
  if (receiver.maybe(types::Number | types::Boolean))
    heap.join(result, Value::undefined());

  for (ObjectId id : heap.objectsOf(receiver)) {
    Object &object = heap[id];
    if (object.kind == ObjectKind::TypedArray) {
      heap.join(result, elementOf(object));
    } else if (object.kind == ObjectKind::Array) {
      Value element = elementOf(object, mayBeName ? kNone : key.singleIndex());
      if (mayBeName)
        heap.join(element, heap.read(object.computed));
      // `list[i] !== list[i - 1]` is also meant for the first element.
      heap.join(result, orMissing(element, key.range.low == -1 ? Absence::Likely : Absence::Rare));
    } else {
      Value value = mayBeName ? getComputed(object, 0) : heap.read(object.computed);
      if (object.kind == ObjectKind::Other || (heap.read(object.revision), object.hasEscaped))
        value = Value::unknown();
      value.isVague = true;
      // `Array.from({length})` reads elements that are not there.
      if (plan.isBuiltin() && value.isBottom())
        value = Value::undefined();
      heap.join(result, orMissing(value, Absence::Likely));
    }
  }
  return result;
}

Value Evaluator::ownValues(const Value &value) {
  Value result = value.primitives(types::String);
  result.key = kNone;
  if (value.isUnknown) {
    heap.readAnyKeyThroughUnknown();
    result = Value::unknown();
  }
  for (ObjectId id : heap.objectsOf(value)) {
    Object &object = heap[id];
    bool isList = object.kind == ObjectKind::Array || object.kind == ObjectKind::TypedArray;
    heap.join(result, isList ? elementOf(object) : getComputed(object, kMaxChainLength));
  }
  return result;
}

Value Evaluator::prototypeOf(const Value &value) {
  Value result = value.isUnknown ? heap.narrowed(value, types::AnyObject | types::Null) : Value();
  result.objects = 0;
  forEachPrimitive(value, [&](ValueType type, const Value &) {
    heap.join(result, Heap::valueOf(solver.builtins.prototypeOf(type)));
  });
  for (ObjectId id : heap.objectsOf(value))
    heap.join(result, heap.read(heap[id].prototype));
  return result;
}

bool Evaluator::mayInherit(Object &object, Key key, const Object &function, uint32_t depth) {
  if (depth > kMaxChainLength || object.hasEscaped || !object.computed.value.isBottom())
    return true;
  if (const Property *property = heap.findProperty(object, key)) {
    std::span<const ObjectId> held = heap.sets[property->cell.value.objects];
    if (property->isAccessor() || std::ranges::binary_search(held, function.id))
      return true;
    if (depth > 0)
      return false;
  }
  return std::ranges::any_of(heap.objectsOf(object.prototype.value), [&](ObjectId id) {
    return mayInherit(heap[id], key, function, depth + 1);
  });
}

} // namespace kiln::inference
