//===- Heap.cpp - Abstract objects, and the cells that hold their values --===//

#include "analysis/inference/Heap.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxObjects = 160;
/// Emulators and interpreters dispatch through long tables of functions.
constexpr size_t kMaxFunctions = 1024;
constexpr size_t kMaxObjectsOverBudget = 4;
constexpr size_t kMaxMissingSites = 8;
constexpr uint8_t kExactGrowths = 3;

/// A default such as `process.argv[2] || "10"` is of the same kind as what it stands in for.
Key commonKey(Key a, Key b) {
  return a == keys::CommandLine || b == keys::CommandLine ? keys::CommandLine : kNone;
}

} // namespace

Heap::Heap(const ProgramImages &images, const InferenceOptions &options)
    : options(options), keys(images) {
  // The runtime itself calls these on whatever it is given.
  for (const char *name : {"next", "return", "throw", "then", "valueOf", "toString", "toJSON",
                           "@@iterator", "@@asyncIterator", "@@toPrimitive"})
    readThroughUnknown(keys.named(name));
}

Object &Heap::create(ObjectKind kind, TypeSet type) {
  Object &object = objects.emplace_back();
  object.id = objects.size() - 1;
  object.kind = kind;
  object.type = type;
  object.self = sets.intern({object.id});
  return object;
}

Object *Heap::soleObject(const Value &value) {
  std::span<const ObjectId> ids = sets[value.objects];
  return ids.size() == 1 && !value.isUnknown ? &objects[ids[0]] : nullptr;
}

Property &Heap::property(Object &object, Key key) {
  auto [entry, isNew] = properties.try_emplace(pairKey(object.id, key));
  Property &property = entry->second;
  if (isNew) {
    property.key = key;
    object.properties.push_back(&property);
    if (object.hasEscaped)
      escapeProperty(object, property);
  }
  return property;
}

Property *Heap::findProperty(const Object &object, Key key) {
  auto found = properties.find(pairKey(object.id, key));
  return found != properties.end() && found->second.exists() ? &found->second : nullptr;
}

void Heap::storeProperty(Object &object, Key key, const Value &value) {
  Property &target = property(object, key);
  if (!target.exists())
    wake(object.revision);
  if (object.kind == ObjectKind::Array)
    makeIrregular(object);
  if (std::exchange(target.isPristine, false))
    wake(target.cell);
  write(target.cell, value, Subject::Field, keys.text(key));
  logStore(object, key, value);
}

void Heap::logStore(const Object &object, Key key, const Value &value) {
  if (!options.keepsValues || cursor.function.unit == kNone)
    return;
  TypeSet types = value.definiteTypes() - types::Nullish - types::Empty;
  uint64_t site = mixHash(pairKey(cursor.reader.variant, cursor.offset), types.bits());
  if (!value.types.empty() && loggedStores.insert(mixHash(site, pairKey(object.id, key))).second)
    stores.push_back({object.id, key, types, cursor});
}

void Heap::storeAccessor(Object &object, Key key, const Value &getter, const Value &setter) {
  Property &target = property(object, key);
  if (!target.isAccessor()) {
    target.getter = &createCell();
    target.setter = &createCell();
    target.getter->leaks = target.setter->leaks = object.hasEscaped;
    object.isIrregular = true;
    wake(target.cell);
    wake(object.revision);
  }
  write(*target.getter, getter);
  write(*target.setter, setter);
}

void Heap::makeIrregular(Object &object) {
  hasNewIrregularArrays |= object.kind == ObjectKind::Array && !object.isIrregular;
  object.isIrregular = true;
}

void Heap::storeComputed(Object &object, const Value &value) {
  if (object.computed.value.isBottom())
    unsettle(object);
  object.isIrregular = true;
  write(object.computed, value, Subject::Field, "");
}

void Heap::setPrototype(Object &object, const Value &prototype) {
  for (ObjectId id : objectsOf(prototype))
    objects[id].isPrototype = true;
  Value link = narrowed(prototype, types::AnyObject | types::Null);
  write(object.prototype, link);
}

void Heap::unsettle(Object &object) {
  wake(object.revision);
  for (Property *property : object.properties)
    wake(property->cell);
}

void Heap::limitObjects(Value &value) {
  size_t limit = (value.types & types::AnyObject) == types::Function ? kMaxFunctions : kMaxObjects;
  if (isOverBudget())
    limit = value.isUnknown ? 0 : kMaxObjectsOverBudget;
  if (sets[value.objects].size() <= limit || value.maybe(types::Internal))
    return;
  if (!value.isUnknown)
    note(Instability::Kind::Budget, Subject::Variable, "");
  Value lost = value;
  value.objects = 0;
  value.isUnknown = true;
  value.types |= types::AnyObject;
  escape(lost);
}

bool Heap::join(Value &into, const Value &other) {
  if (other.isBottom())
    return false;
  if (into.isBottom()) {
    into = other;
    into.growth = 0;
    return true;
  }
  Value result = into;
  constexpr TypeSet kKeyed = types::String | types::Symbol;
  if (other.maybe(kKeyed) && into.key != other.key)
    result.key = into.maybe(kKeyed) ? commonKey(into.key, other.key) : other.key;
  result.types |= other.types;
  result.range = into.range | other.range;
  result.isUnknown |= other.isUnknown;
  result.isVague |= other.isVague;
  result.mayBeNaN |= other.mayBeNaN;
  result.isInBounds &= other.isInBounds;
  if (into.literal != other.literal || into.range != other.range)
    result.literal = Literal::None;
  if (other.missingAt != 0) {
    result.wasStored = other.wasStored && (into.wasStored || into.missingAt == 0);
    if (sets[into.missingAt].size() < kMaxMissingSites)
      result.missingAt = sets.unite(into.missingAt, other.missingAt);
  }
  result.objects = sets.unite(into.objects, other.objects);
  if (result.objects != into.objects)
    limitObjects(result);
  bool grew = result.types != into.types || result.objects != into.objects ||
              result.range != into.range || result.key != into.key ||
              result.isUnknown != into.isUnknown || result.mayBeNaN != into.mayBeNaN ||
              result.isInBounds != into.isInBounds || result.literal != into.literal ||
              (result.missingAt != into.missingAt && (into.missingAt == 0 || !isOverBudget()));
  into = result;
  return grew;
}

bool Heap::accumulate(Value &into, const Value &other) {
  Range before = into.range;
  if (!join(into, other))
    return false;
  if (before.empty() || before == into.range)
    return true;
  if (into.growth < kExactGrowths && !isOverBudget())
    ++into.growth;
  else
    into.range = widenRange(before, into.range, isOverBudget() || into.maybe(types::Double));
  return true;
}

Value Heap::narrowed(const Value &value, TypeSet mask) {
  if (value.is(mask) && (value.missingAt == 0 || mask.maybe(types::Undefined)))
    return value;
  Value part = value.primitives(mask);
  if (mask.maybe(types::Undefined)) {
    part.missingAt = value.missingAt;
    part.wasStored = value.wasStored;
  }
  if (part.maybe(types::AnyObject | types::Internal)) {
    part.isUnknown = value.isUnknown;
    part.objects = value.objects;
    if ((value.types - mask).maybe(types::AnyObject))
      return filtered(part, [&](const Object &object) { return mask.maybe(object.type); });
  }
  return part;
}

const Value &Heap::read(Cell &cell) {
  if (cell.readers.empty() || cell.readers.back() != cursor.reader)
    cell.readers.push_back(cursor.reader);
  return cell.value;
}

void Heap::wake(Cell &cell) {
  woken.insert(woken.end(), cell.readers.begin(), cell.readers.end());
  cell.readers.clear();
}

void Heap::write(Cell &cell, Value value) {
  value.literal = Literal::None;
  if (!accumulate(cell.value, value))
    return;
  wake(cell);
  if (cell.leaks)
    escape(value);
}

void Heap::write(Cell &cell, const Value &value, Subject subject, std::string_view name) {
  Value before = cell.value;
  Value stored = value;
  if (subject != Subject::Parameter && subject != Subject::Result) {
    stored.wasStored = true;
    stored.isInBounds = false;
  }
  write(cell, stored);
  if (before.types == cell.value.types || before.isUnknown)
    return;
  if (value.isUnknown)
    note(Instability::Kind::UnknownValue, subject, name, before.predictedTypes(), types::Any);
  else if (mixesFamilies(cell.value.types) && !mixesFamilies(before.types) &&
           !mixesFamilies(value.types))
    note(Instability::Kind::TypeChange, subject, name, before.predictedTypes(),
         cell.value.predictedTypes());
}

void Heap::escape(const Value &value) {
  for (ObjectId id : objectsOf(value))
    if (!std::exchange(objects[id].hasEscaped, true))
      escaping.push_back(id);
  if (std::exchange(isEscaping, true))
    return;
  while (!escaping.empty()) {
    Object &object = objects[escaping.back()];
    escaping.pop_back();
    escapeObject(object);
  }
  isEscaping = false;
}

void Heap::escapeObject(Object &object) {
  unsettle(object);
  for (Cell *cell : {&object.prototype, &object.elements, &object.keys, &object.computed})
    leak(*cell);
  if (object.kind == ObjectKind::Closure)
    escapedFunctions.push_back(object.id);
  else
    for (Cell *slot : object.slots)
      leak(*slot);
  for (Property *property : object.properties)
    escapeProperty(object, *property);
}

void Heap::escapeProperty(const Object &object, Property &property) {
  if (property.isAccessor()) {
    leak(*property.getter);
    leak(*property.setter);
  }
  UnknownAccess &access = unknownAccesses[property.key];
  if (access.isRead || isAnyKeyRead || object.isExposed)
    leak(property.cell);
  else
    access.waiting.push_back(&property);
}

void Heap::expose(const Value &value) {
  escape(value);
  for (ObjectId id : objectsOf(value))
    if (!std::exchange(objects[id].isExposed, true))
      for (Property *property : objects[id].properties)
        leak(property->cell);
}

void Heap::leak(Cell &cell) {
  if (!std::exchange(cell.leaks, true))
    escape(cell.value);
}

void Heap::readThroughUnknown(Key key) {
  UnknownAccess &access = unknownAccesses[key];
  access.isRead = true;
  for (Property *property : std::exchange(access.waiting, {}))
    leak(property->cell);
}

void Heap::readAnyKeyThroughUnknown() {
  if (std::exchange(isAnyKeyRead, true))
    return;
  for (const auto &entry : unknownAccesses)
    readThroughUnknown(entry.first);
}

void Heap::note(Instability::Kind kind, Subject subject, std::string_view name, TypeSet before,
                TypeSet after) {
  if (cursor.function.unit == kNone || cursor.function.unit == kBuiltinsUnit)
    return;
  auto [entry, isNew] = instabilities.try_emplace({cursor.function, cursor.offset, kind});
  if (isNew)
    entry->second = {cursor.function,   cursor.offset, kind, subject,
                     std::string(name), before,        after};
}

std::vector<Instability> Heap::takeInstabilities() {
  std::vector<Instability> list;
  list.reserve(instabilities.size());
  for (auto &entry : instabilities)
    list.push_back(std::move(entry.second));
  return list;
}

} // namespace kiln::inference
