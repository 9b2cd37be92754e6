//===- CollectionModels.cpp - Arrays, typed arrays, maps and iterators ----===//

#include "analysis/inference/BuiltinModels.h"

namespace kiln::inference {
namespace {

constexpr uint32_t kMaxFlattening = 4;

Value elements(const NativeCall &native) {
  Value result = native.run.elementsOf(native.self);
  // Array methods also work on strings.
  return native.self.maybe(types::String) ? native.heap.joined(result, Value::of(types::String))
                                          : result;
}

/// The receiver's elements may end up at other indices.
void shuffle(const NativeCall &native) { native.run.addElement(native.self, elements(native)); }

/// `open.pop() !== "("` counts on an empty stack, and `operands.pop() === 0` does not.
Value takeElement(const NativeCall &native) {
  Value element = elements(native);
  return native.run.orMissing(element,
                              element.maybe(types::Number) ? Absence::Rare : Absence::Likely);
}

Value copyWith(const NativeCall &native, const Value &added) {
  Value copy = native.run.newArray(native.heap.joined(elements(native), added));
  Object &array = *native.heap.soleObject(copy);
  for (ObjectId id : native.heap.objectsOf(native.self)) {
    array.hasHoles |= native.heap[id].hasHoles;
    array.isSizedElsewhere |= native.heap[id].isSizedElsewhere;
  }
  return copy;
}

Value constructArray(const NativeCall &native) {
  Object &array = native.instance(ObjectKind::Array, types::Array);
  Value contents = native.argumentsFrom(0);
  if (native.call.arguments.values.size() == 1 && native.call.arguments.spread.isBottom()) {
    array.hasHoles |= contents.maybe(types::Number);
    array.isSizedElsewhere |= contents.is(types::Number) && contents.range.high > 0;
    // An unknown argument is nearly always a length.
    contents = contents.isUnknown
                   ? Value()
                   : native.heap.narrowed(contents, types::Any - types::Number - types::Undefined);
  }
  native.run.addElement(Heap::valueOf(array), contents);
  return Heap::valueOf(array);
}

/// Arrays give their elements, and anything else itself.
Value spreadOnce(const NativeCall &native, const Value &value) {
  Heap &heap = native.heap;
  return heap.joined(heap.narrowed(value, types::Any - types::Array),
                     native.run.elementsOf(heap.narrowed(value, types::Array)));
}

Value flatten(const NativeCall &native) {
  Value level = spreadOnce(native, elements(native));
  Value result = level;
  for (uint32_t i = 0; i < kMaxFlattening && !native.call.arguments.values.empty(); ++i) {
    level = spreadOnce(native, level);
    native.heap.join(result, level);
  }
  return native.run.newArray(result);
}

Value iterateList(const NativeCall &native) {
  Value yielded = native.info.name == "keys" ? Value::size() : elements(native);
  if (native.info.name == "entries")
    yielded = native.run.newTuple({Value::size(), yielded});
  return native.run.newIterator(yielded, "%ArrayIteratorPrototype%");
}

Value constructTypedArray(const NativeCall &native) {
  TypeSet type = BuiltinObjects::typedArrayType(native.info.name);
  Object &array = native.instance(ObjectKind::TypedArray, type.empty() ? types::OtherObject : type);
  native.heap.write(array.elements,
                    Value::of(native.info.name.starts_with("Big") ? types::BigInt : types::Number));
  Value source = native.heap.narrowed(native.argument(0), types::OtherObject);
  if (const Object *object = native.heap.soleObject(source);
      object && object->kind == ObjectKind::Iterator)
    native.run.iterate(source);
  return Heap::valueOf(array);
}

Value mapKeys(const NativeCall &native) {
  return native.eachReceiver(ObjectKind::Map, [&](Object &map) { return native.run.keysOf(map); });
}

void addEntry(const NativeCall &native, const Value &maps, const Value &key, const Value &value) {
  if (maps.isUnknown)
    native.heap.escape(key);
  for (ObjectId id : native.heap.objectsOf(maps))
    native.heap.write(native.heap[id].keys, key);
  native.run.addElement(maps, value);
}

Value constructMap(const NativeCall &native) {
  TypeSet type = native.info.name == "Map" ? types::Map : types::OtherObject;
  Value map = Heap::valueOf(native.instance(ObjectKind::Map, type));
  Value entries = native.run.iterate(native.argument(0));
  if (!entries.types.empty())
    addEntry(native, map, native.run.getKeyed(entries, Value::constant(0)),
             native.run.getKeyed(entries, Value::constant(1)));
  return map;
}

Value constructSet(const NativeCall &native) {
  TypeSet type = native.info.name == "Set" ? types::Set : types::OtherObject;
  Value set = Heap::valueOf(native.instance(ObjectKind::Set, type));
  native.run.addElement(set, native.run.iterate(native.argument(0)));
  return set;
}

Value mapGet(const NativeCall &native) {
  return native.run.orMissing(elements(native), Absence::Likely);
}

Value mapSet(const NativeCall &native) {
  Value value = native.argument(1);
  if (native.info.name == "getOrInsertComputed")
    value = native.run.callImplicitly(value, Value::undefined(), {native.argument(0)});
  addEntry(native, native.self, native.argument(0), value);
  return native.info.name == "set" ? native.self : elements(native);
}

Value iterateCollection(const NativeCall &native) {
  bool isMap = native.info.owner == "Map.prototype";
  Value keys = isMap ? mapKeys(native) : elements(native);
  Value yielded = native.info.name == "keys" ? keys : elements(native);
  if (native.info.name == "entries")
    yielded = native.run.newTuple({keys, yielded});
  return native.run.newIterator(yielded,
                                isMap ? "%MapIteratorPrototype%" : "%SetIteratorPrototype%");
}

Value setAdd(const NativeCall &native) {
  native.run.addElement(native.self, native.argument(0));
  return native.self;
}

Value combineSets(const NativeCall &native) {
  Value set = Heap::valueOf(native.run.allocate(ObjectKind::Set, types::Set));
  native.run.addElement(set, elements(native));
  native.run.addElement(set, native.run.elementsOf(native.argument(0)));
  return set;
}

Value iteratorNext(const NativeCall &native) {
  Heap &heap = native.heap;
  Value sent = native.argument(0);
  if (native.self.isUnknown)
    heap.escape(sent);
  Value yielded = native.eachReceiver(ObjectKind::Iterator, [&](Object &iterator) {
    heap.write(iterator.keys, sent);
    // What a generator returns is kept apart, since loops never see it.
    return heap.joined(native.run.elementOf(iterator), heap.read(iterator.computed));
  });
  Value answer = Heap::valueOf(native.run.allocate(ObjectKind::Plain, "Object.prototype"));
  native.run.defineProperty(answer, keys::Value, heap.joined(yielded, Value::undefined()));
  heap.write(heap.soleObject(answer)->elements, elements(native));
  native.run.defineProperty(answer, keys::Done, Value::of(types::Boolean));
  return answer;
}

constexpr std::string_view kArray = "Array.prototype";
constexpr std::string_view kTyped = "%TypedArray%.prototype";

constexpr BuiltinModel kCollectionModels[] = {
    {"globalThis", "Array", constructArray},
    {"Array", "of", [](auto &native) { return native.run.newArray(native.argumentsFrom(0)); }},
    {kArray, "push",
     [](auto &native) {
       for (ObjectId id : native.heap.objectsOf(native.self))
         native.heap[id].isSizedElsewhere = true;
       native.run.addElement(native.self, native.argumentsFrom(0));
       return Value::size();
     }},
    {kArray, "unshift",
     [](auto &native) {
       shuffle(native);
       native.run.addElement(native.self, native.argumentsFrom(0));
       return Value::size();
     }},
    {kArray, "pop at", takeElement},
    {kArray, "shift",
     [](auto &native) {
       shuffle(native);
       return takeElement(native);
     }},
    {kArray, "reverse copyWithin",
     [](auto &native) {
       shuffle(native);
       return native.self;
     }},
    {kArray, "fill",
     [](auto &native) {
       native.run.addElement(native.self, native.argument(0));
       return native.self;
     }},
    {kArray, "splice",
     [](auto &native) {
       shuffle(native);
       native.run.addElement(native.self, native.argumentsFrom(2));
       return copyWith(native, {});
     }},
    {kArray, "slice toReversed", [](auto &native) { return copyWith(native, {}); }},
    {kArray, "toSpliced", [](auto &native) { return copyWith(native, native.argumentsFrom(2)); }},
    {kArray, "with", [](auto &native) { return copyWith(native, native.argument(1)); }},
    {kArray, "concat",
     [](auto &native) { return copyWith(native, spreadOnce(native, native.argumentsFrom(0))); }},
    {kArray, "flat", flatten},
    {kArray, "keys values entries", iterateList},
    {kArray, "join toString",
     [](auto &native) {
       native.run.toPrimitive(native.heap.narrowed(elements(native), types::Object));
       return Value::of(types::String);
     }},

    {"globalThis",
     "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array "
     "Float16Array Float32Array Float64Array BigInt64Array BigUint64Array",
     constructTypedArray},
    {"%TypedArray%", "of",
     [](auto &native) {
       return native.run.call(native.self, {{}, {{Value::size()}}, native.self, Route::Implicit});
     }},
    // All typed arrays of one type are alike, so a copy may stand for its original.
    {kTyped, "slice subarray toReversed with", [](auto &native) { return native.self; }},
    {kTyped, "at",
     [](auto &native) { return native.run.orMissing(elements(native), Absence::Rare); }},
    {kTyped, "keys values entries", iterateList},
    {kTyped, "buffer",
     [](auto &native) {
       return Heap::valueOf(native.run.allocate(ObjectKind::Other, "ArrayBuffer.prototype"));
     }},

    {"globalThis", "Map WeakMap", constructMap},
    {"globalThis", "Set WeakSet", constructSet},
    {"Map.prototype", "get", mapGet},
    {"WeakMap.prototype", "get", mapGet},
    {"Map.prototype", "set getOrInsert getOrInsertComputed", mapSet},
    {"WeakMap.prototype", "set getOrInsert getOrInsertComputed", mapSet},
    {"Map.prototype", "keys values entries", iterateCollection},
    {"Set.prototype", "keys values entries", iterateCollection},
    {"Set.prototype", "add", setAdd},
    {"Set.prototype", "union intersection difference symmetricDifference", combineSets},

    {"%ArrayIteratorPrototype%", "next", iteratorNext},
    {"%StringIteratorPrototype%", "next", iteratorNext},
    {"%MapIteratorPrototype%", "next", iteratorNext},
    {"%SetIteratorPrototype%", "next", iteratorNext},
    {"%RegExpStringIteratorPrototype%", "next", iteratorNext},
    {"%GeneratorPrototype%", "next return throw", iteratorNext},
};

} // namespace

std::span<const BuiltinModel> collectionModels() { return kCollectionModels; }

} // namespace kiln::inference
