//===- ObjectModels.cpp - Reflection and function methods -----------------===//

#include "analysis/inference/BuiltinModels.h"

namespace kiln::inference {
namespace {

/// A field of a property descriptor; bottom if it has none.
Value descriptorField(const NativeCall &native, const Value &descriptor, Key key) {
  Value field = descriptor.isUnknown ? native.run.getProperty(descriptor, key) : Value();
  for (ObjectId id : native.heap.objectsOf(descriptor))
    native.heap.join(field, native.heap.read(native.heap.property(native.heap[id], key).cell));
  return field;
}

void applyDescriptor(const NativeCall &native, const Value &object, const Value &key,
                     const Value &descriptor) {
  native.run.makeIrregular(object);
  Value getter = descriptorField(native, descriptor, keys::Get);
  Value setter = descriptorField(native, descriptor, keys::Set);
  if (getter.maybe(types::Function) || setter.maybe(types::Function))
    native.run.defineAccessor(object, key, getter, setter);
  if (Value value = descriptorField(native, descriptor, keys::Value); !value.isBottom())
    native.run.defineKeyed(object, key, value);
}

void applyDescriptors(const NativeCall &native, const Value &object, const Value &descriptors) {
  Heap &heap = native.heap;
  Value anyKey = Value::of(types::String);
  if (descriptors.isUnknown)
    applyDescriptor(native, object, anyKey, native.run.ownValues(descriptors));
  for (ObjectId id : heap.objectsOf(descriptors)) {
    Object &list = heap[id];
    heap.read(list.revision);
    if (Value computed = heap.read(list.computed); !computed.isBottom())
      applyDescriptor(native, object, anyKey, computed);
    for (size_t next = 0; next < list.properties.size();)
      if (Property &property = *list.properties[next++]; property.exists())
        applyDescriptor(native, object, Value::keyed(types::String, property.key),
                        heap.read(property.cell));
  }
}

Value newPlainObject(const NativeCall &native) {
  return Heap::valueOf(native.run.allocate(ObjectKind::Plain, "Object.prototype"));
}

Value freezeObject(const NativeCall &native) {
  Object *object = native.heap.soleObject(native.argument(0));
  const Site &call = native.run.site();
  if (object && object->birth && &object->birth->step + 1 == &call.step &&
      object->birth->step.instruction.is<insn::NewObject>())
    object->isFrozen = true;
  else
    native.run.makeIrregular(native.argument(0));
  return native.argument(0);
}

Value createObject(const NativeCall &native) {
  Object &object = native.run.allocate(ObjectKind::Plain, types::Object);
  native.heap.setPrototype(object, native.argument(0));
  applyDescriptors(native, Heap::valueOf(object), native.argument(1));
  return Heap::valueOf(object);
}

Value constructObject(const NativeCall &native) {
  Value argument = native.argument(0);
  if (native.call.isSuper)
    return native.call.receiver;
  Value result = native.heap.narrowed(argument, types::AnyObject);
  if (argument.maybe(types::Nullish))
    native.heap.join(result, newPlainObject(native));
  if (argument.maybe(types::Primitive - types::Nullish))
    native.heap.join(result, native.heap.narrowed(Value::unknown(), types::AnyObject));
  return result;
}

Value objectFromEntries(const NativeCall &native) {
  Value object = newPlainObject(native);
  Value entries = native.run.iterate(native.argument(0));
  if (!entries.types.empty())
    native.run.defineKeyed(object, Value::of(types::String),
                           native.run.getKeyed(entries, Value::constant(1)));
  return object;
}

Route forwarding(const NativeCall &native) {
  return native.call.route == Route::Direct ? Route::Forwarded : Route::Implicit;
}

Value functionCall(const NativeCall &native) {
  return native.run.call(native.self, {native.argument(0), native.call.arguments.withoutFirst(),
                                       Value::undefined(), forwarding(native)});
}

Value functionApply(const NativeCall &native) {
  Value list = native.heap.narrowed(native.argument(1), types::AnyObject);
  Arguments arguments = native.run.spreadOf(list);
  if (native.argument(1).maybe(types::Nullish))
    arguments.leastCount = 0;
  return native.run.call(native.self, {native.argument(0), std::move(arguments), Value::undefined(),
                                       forwarding(native)});
}

Value functionBind(const NativeCall &native) {
  const Arguments &arguments = native.call.arguments;
  if (!arguments.spread.isBottom() || arguments.certainCount() < arguments.values.size())
    return native.heap.narrowed(native.run.callUnknown({native.self, arguments}), types::Function);
  size_t count = std::max<size_t>(arguments.values.size(), 1);
  Object &bound = native.run.allocate(ObjectKind::Bound, types::Function, count);
  while (bound.slots.size() <= count)
    bound.slots.push_back(&native.heap.createCell());
  native.heap.write(*bound.slots[0], native.self);
  for (size_t i = 0; i < count; ++i)
    native.heap.write(*bound.slots[i + 1], native.argument(i));
  return Heap::valueOf(bound);
}

Value newSymbol(const NativeCall &native) {
  const Site &site = native.run.site();
  FunctionRef function = site.owner.plan.function;
  return Value::keyed(types::Symbol,
                      native.heap.keys.named("@@" + std::to_string(function.unit) + ":" +
                                             std::to_string(function.index) + ":" +
                                             std::to_string(site.step.offset)));
}

constexpr BuiltinModel kObjectModels[] = {
    {"globalThis", "Object", constructObject},
    {"globalThis", "Symbol", newSymbol},
    {"globalThis", "Proxy Function",
     [](auto &native) {
       return native.heap.narrowed(native.run.callUnknown(native.call), types::AnyObject);
     }},
    {"globalThis", "String",
     [](auto &native) {
       native.run.toPrimitive(native.argument(0));
       return native.call.constructs()
                  ? Heap::valueOf(native.instance(ObjectKind::Other, types::OtherObject))
                  : Value::of(types::String);
     }},
    {"Object", "create", createObject},
    {"Object", "fromEntries", objectFromEntries},
    {"Object", "assign",
     [](auto &native) {
       for (const Value &source : native.call.arguments.withoutFirst().values)
         native.run.copyProperties(native.argument(0), source);
       native.run.copyProperties(native.argument(0), native.call.arguments.spread);
       return native.argument(0);
     }},
    {"Object", "values",
     [](auto &native) { return native.run.newArray(native.run.ownValues(native.argument(0))); }},
    {"Object", "entries",
     [](auto &native) {
       Value values = native.run.ownValues(native.argument(0));
       return native.run.newArray(native.run.newTuple({Value::of(types::String), values}, 1));
     }},
    {"Object", "freeze", freezeObject},
    {"Object", "seal preventExtensions",
     [](auto &native) {
       native.run.makeIrregular(native.argument(0));
       return native.argument(0);
     }},
    {"Object", "defineProperty",
     [](auto &native) {
       applyDescriptor(native, native.argument(0), native.argument(1), native.argument(2));
       return native.argument(0);
     }},
    {"Object", "defineProperties",
     [](auto &native) {
       applyDescriptors(native, native.argument(0), native.argument(1));
       return native.argument(0);
     }},
    {"Object", "getPrototypeOf",
     [](auto &native) { return native.run.prototypeOf(native.argument(0)); }},
    {"Object", "setPrototypeOf",
     [](auto &native) {
       native.run.setPrototypeOf(native.argument(0), native.argument(1));
       return native.argument(0);
     }},
    {"Object.prototype", "__defineGetter__ __defineSetter__",
     [](auto &native) {
       bool isGetter = native.info.name == "__defineGetter__";
       native.run.defineAccessor(native.self, native.argument(0),
                                 isGetter ? native.argument(1) : Value(),
                                 isGetter ? Value() : native.argument(1));
       return Value::undefined();
     }},
    {"Reflect", "set defineProperty deleteProperty setPrototypeOf preventExtensions",
     [](auto &native) {
       Value arguments = native.argumentsFrom(0);
       native.heap.expose(arguments);
       native.run.defineKeyed(native.argument(0), Value::of(types::String), Value::unknown());
       native.run.makeIrregular(native.argument(0));
       return Value::of(types::Boolean);
     }},
    {"JSON", "stringify",
     [](auto &native) {
       Value replacer = native.heap.narrowed(native.argument(1), types::Function);
       native.heap.escape(replacer);
       return Value::of(native.argument(0).is(types::Object | types::Array)
                            ? types::String
                            : types::String | types::Undefined);
     }},

    {"Function.prototype", "call", functionCall},
    {"Function.prototype", "apply", functionApply},
    {"Function.prototype", "bind", functionBind},
};

} // namespace

std::span<const BuiltinModel> objectModels() { return kObjectModels; }

} // namespace kiln::inference
