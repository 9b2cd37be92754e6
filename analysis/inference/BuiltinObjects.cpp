//===- BuiltinObjects.cpp - The global object and all that it holds -------===//

#include "analysis/inference/BuiltinObjects.h"

#include "analysis/facts/FactsDump.h"
#include "analysis/inference/Solver.h"

#include <cmath>
#include <numbers>

namespace kiln::inference {
namespace {

constexpr std::string_view kGlobal = "globalThis";
constexpr std::string_view kPrototype = ".prototype";

struct NumberConstant {
  std::string_view path;
  double value;
};

constexpr NumberConstant kNumberConstants[] = {
    {"NaN", NAN},
    {"Infinity", kInfinity},
    {"Math.E", std::numbers::e},
    {"Math.LN2", std::numbers::ln2},
    {"Math.LN10", std::numbers::ln10},
    {"Math.LOG2E", std::numbers::log2e},
    {"Math.LOG10E", std::numbers::log10e},
    {"Math.PI", std::numbers::pi},
    {"Math.SQRT1_2", std::numbers::sqrt2 / 2},
    {"Math.SQRT2", std::numbers::sqrt2},
    {"Number.EPSILON", std::numeric_limits<double>::epsilon()},
    {"Number.MAX_SAFE_INTEGER", kMaxExactInteger - 1},
    {"Number.MIN_SAFE_INTEGER", 1 - kMaxExactInteger},
    {"Number.MAX_VALUE", std::numeric_limits<double>::max()},
    {"Number.MIN_VALUE", std::numeric_limits<double>::denorm_min()},
    {"Number.NaN", NAN},
    {"Number.NEGATIVE_INFINITY", -kInfinity},
    {"Number.POSITIVE_INFINITY", kInfinity},
};

struct IntrinsicObject {
  std::string_view id;
  std::string_view path;
  std::string_view parent;
};

constexpr IntrinsicObject kIntrinsicObjects[] = {
#define KILN_INTRINSIC_OBJECT(Name, path, Make, Parent) {#Name, path, #Parent},
#include "runtime/core/state/IntrinsicObjects.def"
};

/// A property that holds a builtin of another name.
struct Alias {
  std::pair<std::string_view, std::string_view> property;
  std::pair<std::string_view, std::string_view> builtin;
};

constexpr Alias kAliases[] = {
    {{"Array.prototype", "@@iterator"}, {"Array.prototype", "values"}},
    {{"%TypedArray%.prototype", "@@iterator"}, {"%TypedArray%.prototype", "values"}},
    {{"%TypedArray%.prototype", "toString"}, {"Array.prototype", "toString"}},
    {{"Map.prototype", "@@iterator"}, {"Map.prototype", "entries"}},
    {{"Set.prototype", "@@iterator"}, {"Set.prototype", "values"}},
    {{"Set.prototype", "keys"}, {"Set.prototype", "values"}},
    {{"String.prototype", "trimLeft"}, {"String.prototype", "trimStart"}},
    {{"String.prototype", "trimRight"}, {"String.prototype", "trimEnd"}},
    {{"Number", "parseInt"}, {kGlobal, "parseInt"}},
    {{"Number", "parseFloat"}, {kGlobal, "parseFloat"}},
};

/// The path of the object's prototype; empty for null.
std::string_view parentOf(std::string_view path, std::string_view otherwise) {
  const auto *object = std::ranges::find(kIntrinsicObjects, path, &IntrinsicObject::path);
  if (object == std::end(kIntrinsicObjects))
    return otherwise;
  const auto *parent = std::ranges::find(kIntrinsicObjects, object->parent, &IntrinsicObject::id);
  return parent == std::end(kIntrinsicObjects) ? "" : parent->path;
}

} // namespace

BuiltinObjects::BuiltinObjects(Solver &solver) : solver(solver), heap(solver.heap) {
  uint16_t id = 0;
  for (const BuiltinInfo &info : builtinInfos())
    members.emplace(std::pair(info.owner, info.name), BuiltinId{id++});
  for (const Alias &alias : kAliases)
    if (auto found = members.find(alias.builtin); found != members.end())
      members.emplace(alias.property, found->second);
  for (const IntrinsicObject &object : kIntrinsicObjects)
    owners.insert(object.path);
  owners.insert("process.env");
}

TypeSet BuiltinObjects::typedArrayType(std::string_view className) {
  for (TypeSet rest = types::TypedArray; !rest.empty(); rest = rest - TypeSet(rest.first()))
    if (TypeSet(rest.first()).toString() == className)
      return TypeSet(rest.first());
  return types::None;
}

Object &BuiltinObjects::create(std::string_view path, TypeSet type, std::string_view parent) {
  Object &object = heap.create(ObjectKind::Builtin, type);
  object.path = keep(std::string(path));
  byPath.emplace(object.path, &object);
  heap.setPrototype(object, parent.empty() ? Value::of(types::Null) : Heap::valueOf(at(parent)));
  return object;
}

Object &BuiltinObjects::at(std::string_view path) {
  if (auto found = byPath.find(path); found != byPath.end())
    return *found->second;
  if (auto found = members.find({kGlobal, path}); found != members.end())
    if (builtinInfo(found->second).role == BuiltinRole::Constructor)
      return function(found->second);
  // Namespaces are ordinary objects in all but their layout.
  return create(path, types::Object | types::OtherObject, parentOf(path, "Object.prototype"));
}

Object &BuiltinObjects::function(BuiltinId id) {
  if (auto found = functions.find(id); found != functions.end())
    return *found->second;
  const BuiltinInfo &info = builtinInfo(id);
  std::string path = builtinPathOf(id);
  Object &object = create(path, types::Function, parentOf(path, "Function.prototype"));
  object.builtin = id;
  if (info.function != kNone)
    object.function = &solver.planOf({kBuiltinsUnit, info.function});
  functions.emplace(id, &object);
  return object;
}

Object &BuiltinObjects::prototypeOf(ValueType type) {
  Object *&prototype = prototypes[type];
  if (!prototype) {
    TypeSet set(type);
    std::string name = set.is(types::Number)                           ? "Number"
                       : set.is(types::Arguments | types::OtherObject) ? "Object"
                                                                       : set.toString();
    prototype = &at(name.append(kPrototype));
  }
  return *prototype;
}

Value BuiltinObjects::dataProperty(const Object &owner, const std::string &name) {
  std::string path = owner.path == kGlobal ? name : std::string(owner.path) + "." + name;
  for (const NumberConstant &constant : kNumberConstants)
    if (constant.path == path)
      return Value::constant(constant.value);
  if (path == "undefined")
    return Value::undefined();
  if (path == "global" || path == kGlobal)
    return Heap::valueOf(at(kGlobal));
  if (owners.contains(path) || (name == "prototype" && owner.builtin))
    return Heap::valueOf(at(path));
  if (name == "constructor" && owner.path.ends_with(kPrototype))
    return Heap::valueOf(at(owner.path.substr(0, owner.path.size() - kPrototype.size())));
  if (path == "process.argv") {
    Object &array = heap.create(ObjectKind::Array, types::Array);
    heap.setPrototype(array, Heap::valueOf(prototypeOf(ValueType::Array)));
    heap.write(array.elements, Value::keyed(types::String | types::Undefined, keys::CommandLine));
    return Heap::valueOf(array);
  }
  if (owner.path == "process.env")
    return Value::keyed(types::String | types::Undefined, keys::CommandLine);
  if (owner.path == "Symbol" && name != "name" && name != "length")
    return Value::keyed(types::Symbol, heap.keys.named("@@" + name));
  if (name == "BYTES_PER_ELEMENT" && owner.path.find("Array") != std::string_view::npos)
    return Value::integer({1, 8});
  return {};
}

void BuiltinObjects::escapeMethods(Key key) {
  if (!escapedKeys.insert(key).second)
    return;
  for (std::string_view owner :
       {"Array.prototype", "%TypedArray%.prototype", "Map.prototype", "Set.prototype"})
    if (auto found = members.find({owner, heap.keys.text(key)});
        found != members.end() && builtinInfo(found->second).function != kNone)
      heap.escapedFunctions.push_back(function(found->second).id);
}

Property &BuiltinObjects::property(Object &object, Key key) {
  Property &property = heap.property(object, key);
  if (object.kind != ObjectKind::Builtin || std::exchange(property.isSeeded, true) ||
      key == keys::Proto)
    return property;
  const std::string &name = heap.keys.text(key);
  auto [first, last] = members.equal_range({object.path, name});
  for (auto member = first; member != last; ++member) {
    Value value = Heap::valueOf(function(member->second));
    BuiltinRole role = builtinInfo(member->second).role;
    if (role == BuiltinRole::Getter)
      heap.storeAccessor(object, key, value, {});
    else if (role == BuiltinRole::Setter)
      heap.storeAccessor(object, key, {}, value);
    else
      heap.write(property.cell, value);
  }
  if (first == last)
    heap.write(property.cell, dataProperty(object, name));
  property.isPristine = property.exists();
  return property;
}

} // namespace kiln::inference
