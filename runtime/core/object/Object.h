//===- Object.h - Objects and their internal methods ----------------------===//
#pragma once

#include "runtime/core/object/PropertyDescriptor.h"
#include "runtime/core/object/Storage.h"
#include "runtime/core/state/RootedVector.h"
#include "runtime/core/string/Atoms.h"

#include <algorithm>

namespace kiln {

using KeyList = RootedVector<PropertyKey>;

/// The internal methods of an exotic kind. A null one is ordinary.
struct ObjectHooks {
  /// Whether the next six apply to `key`, which is never private. For a key that is not an index,
  /// the answer depends only on the key. Runs no program code.
  bool (*intercepts)(Runtime &, Object *, PropertyKey key);
  Result<bool> (*getOwnProperty)(Runtime &, Object *, PropertyKey, PropertyDescriptor &);
  Result<bool> (*defineOwnProperty)(Runtime &, Object *, PropertyKey, const PropertyDescriptor &);
  Result<bool> (*deleteProperty)(Runtime &, Object *, PropertyKey);
  Result<bool> (*hasProperty)(Runtime &, Object *, PropertyKey);
  Result<Value> (*get)(Runtime &, Object *, PropertyKey, Value receiver);
  Result<bool> (*set)(Runtime &, Object *, PropertyKey, Value value, Value receiver);

  Result<void> (*ownKeys)(Runtime &, Object *, KeyList &);
  Result<Value> (*getPrototypeOf)(Runtime &, Object *);
  Result<bool> (*setPrototypeOf)(Runtime &, Object *, Object *prototype);
  Result<bool> (*isExtensible)(Runtime &, Object *);
  Result<bool> (*preventExtensions)(Runtime &, Object *);
  /// For a proxy: its target, or null once revoked. IsArray looks through it.
  Object *(*proxyTarget)(Object *);
};

extern const std::array<const ObjectHooks *, kCellKindCount> kObjectHooks;

/// Where an own property is kept. Valid until the object changes.
struct PropertySlot {
  explicit operator bool() const { return value != nullptr; }
  bool isAccessor() const { return (attributes & attribute::kAccessor) != 0; }

  Value *value = nullptr;
  /// The cell that a store's barrier names.
  Cell *owner = nullptr;
  /// The position in the layout or the dictionary.
  uint32_t position = 0;
  Attributes attributes = 0;
};

struct Object : Cell {
  static constexpr bool classof(CellKind kind) { return isObjectKind(kind); }
  static constexpr size_t kInlineSlotsOffset = 16;
  static constexpr size_t byteSize(uint32_t inlineCapacity) {
    return kInlineSlotsOffset + inlineCapacity * sizeof(Value);
  }

  /// `{}`
  static Object *create(Runtime &rt);
  /// `prototype` may be null.
  static Object *create(Runtime &rt, Object *prototype,
                        uint32_t inlineCapacity = kDefaultInlineCapacity);
  /// An ordinary object with zeroed slots. The shape of `header` is pinned or otherwise kept.
  static Object *createWithHeader(Runtime &rt, uint64_t header, uint32_t inlineCapacity) {
    auto *object = rt.heap.allocateCell<Object>(header, inlineCapacity * sizeof(Value));
    object->storage = nullptr;
#pragma clang loop unroll(disable) vectorize(disable)
    for (uint32_t i = 0; i < inlineCapacity; ++i) {
      object->inlineSlots()[i] = Value::empty();
      asm(""); // Keeps this short loop from becoming a call of memset.
    }
    return object;
  }

  // ECMA-262 #sec-object-internal-methods-and-internal-slots. False means refused, or absent.
  /// An object or null.
  Result<Value> getPrototypeOf(Runtime &rt);
  Result<bool> setPrototypeOf(Runtime &rt, Object *prototype);
  Result<bool> isExtensible(Runtime &rt);
  Result<bool> preventExtensions(Runtime &rt);
  Result<bool> getOwnProperty(Runtime &rt, PropertyKey key, PropertyDescriptor &descriptor);
  Result<bool> defineOwnProperty(Runtime &rt, PropertyKey key, const PropertyDescriptor &change);
  Result<bool> hasProperty(Runtime &rt, PropertyKey key);
  Result<Value> get(Runtime &rt, PropertyKey key, Value receiver);
  Result<bool> set(Runtime &rt, PropertyKey key, Value value, Value receiver);
  Result<bool> deleteProperty(Runtime &rt, PropertyKey key);
  /// Appends indices, then strings, then symbols.
  Result<void> ownKeys(Runtime &rt, KeyList &keys);

  // The same without the hooks, for the hooks to build on.
  bool ordinaryGetOwnProperty(Runtime &rt, PropertyKey key, PropertyDescriptor &descriptor);
  Result<bool> ordinaryDefineOwnProperty(Runtime &rt, PropertyKey key,
                                         const PropertyDescriptor &change);
  bool ordinaryDeleteProperty(Runtime &rt, PropertyKey key);
  void ordinaryOwnKeys(Runtime &rt, KeyList &keys);
  bool ordinaryIsExtensible(Runtime &rt) const;
  void ordinaryPreventExtensions(Runtime &rt);

  // Shorthands. The first goes through the global cache; an index may be up to 2^53.
  Result<Value> get(Runtime &rt, PropertyKey key);
  Result<Value> getIndex(Runtime &rt, uint64_t index);
  Result<bool> hasIndex(Runtime &rt, uint64_t index);
  Result<bool> hasOwnProperty(Runtime &rt, PropertyKey key);
  Result<void> setOrThrow(Runtime &rt, PropertyKey key, Value value);
  Result<void> setIndexOrThrow(Runtime &rt, uint64_t index, Value value);
  Result<void> defineOrThrow(Runtime &rt, PropertyKey key, const PropertyDescriptor &change);
  /// CreateDataPropertyOrThrow.
  Result<void> createDataProperty(Runtime &rt, PropertyKey key, Value value);
  Result<void> deleteOrThrow(Runtime &rt, PropertyKey key);

  // For setting objects up: these add or replace a named property, with no checks.
  void defineDirect(Runtime &rt, PropertyKey key, Value value,
                    Attributes attributes = attribute::kPlain);
  void defineAccessorDirect(Runtime &rt, PropertyKey key, Value getter, Value setter,
                            Attributes attributes = attribute::kConfigurable);
  /// The value is the intrinsic `id`, which is made when the property is first looked up.
  void defineLazyIntrinsic(Runtime &rt, PropertyKey key, IntrinsicId id,
                           Attributes attributes = attribute::kHidden);

  // The representation.
  Object *prototype(const Runtime &rt) const { return rt.shapes.shapes[shapeIndex()].prototype; }
  Layout &layout(const Runtime &rt) const { return rt.shapes.layout(layoutIndex()); }
  const ObjectHooks &hooks() const { return *kObjectHooks[static_cast<size_t>(kind())]; }
  bool intercepts(Runtime &rt, PropertyKey key) {
    return hooks().intercepts && !key.isPrivate() && hooks().intercepts(rt, this, key);
  }
  bool isDictionary() const { return layoutIndex() == kDictionaryLayout; }
  bool isPrototype() const { return (gcState() & gc_state::kIsPrototype) != 0; }
  bool hasFlag(Storage::Flag flag) const { return storage && (storage->flags & flag) != 0; }
  Value *inlineSlots() { return reinterpret_cast<Value *>(this + 1); }
  /// The slot of property `position` of `layout`, which is this object's.
  Value &slotAt(const Layout &layout, uint32_t position) {
    return position < layout.inlineCapacity ? inlineSlots()[position]
                                            : storage->slots()[position - layout.inlineCapacity];
  }

  /// Finds a named or sparse property, making it first if it is lazy. It knows nothing of dense
  /// elements, an array's length or hooks.
  PropertySlot findSlot(Runtime &rt, PropertyKey key);
  /// Whether a key is written in the source, or computed: those turn to a dictionary sooner.
  enum class KeyOrigin : uint8_t { Named, Computed };
  /// Whether adding the property would turn the object into a dictionary.
  bool outgrowsLayouts(Runtime &rt, PropertyKey key, Attributes attributes, KeyOrigin origin) const;
  /// findSlot has just failed for `key`.
  void addSlot(Runtime &rt, PropertyKey key, Value value, Attributes attributes,
               KeyOrigin origin = KeyOrigin::Named);
  void writeSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot, Value value);
  void redefineSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot, Value value,
                    Attributes attributes);
  void removeSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot);
  /// Makes the properties of a lazy function or an unpopulated intrinsic.
  void materialize(Runtime &rt);
  void convertToDictionary(Runtime &rt);
  /// Makes sure of a Storage with at least `count` slots.
  void reserveOutOfLine(Runtime &rt, uint32_t count);
  void setLayout(Runtime &rt, LayoutIndex layout);
  /// Every prototype is a dictionary with sparse elements, so that caches can depend on it.
  void becomePrototype(Runtime &rt) {
    if (!isPrototype())
      convertToPrototype(rt);
  }
  void convertToPrototype(Runtime &rt);
  /// Changes the prototype with no checks.
  void setPrototypeDirect(Runtime &rt, Object *prototype);

  /// May be null.
  Storage *storage;
};

/// A zeroed object of a kind other than CellKind::Object, with no properties.
Object *allocateObject(Runtime &rt, CellKind kind, Object *prototype, size_t bytes);

/// The same, for a struct that derives from Object and is valid when zeroed.
template <typename T>
T *createObject(Runtime &rt, Object *prototype, CellKind kind = T::kKind, size_t extraBytes = 0) {
  return static_cast<T *>(allocateObject(rt, kind, prototype, sizeof(T) + extraBytes));
}

/// A header whose shape is pinned. `prototype` is as for ShapeTable::shapeFor.
uint64_t pinnedHeader(Runtime &rt, CellKind kind, LayoutIndex layout, Object *prototype);
/// The header of ordinary objects whose plain properties `keys` fill their inline slots. Its shape
/// is pinned. For Object::createWithHeader.
uint64_t pinnedHeaderFor(Runtime &rt, Object *prototype, std::span<const PropertyKey> keys,
                         uint32_t inlineCapacity);

/// The end of OrdinarySet, once no setter or read-only property has been found.
Result<bool> setOnReceiver(Runtime &rt, PropertyKey key, Value value, Value receiver);

struct PropertyLookup {
  enum class Kind : uint8_t { Missing, Data, Accessor, Uncacheable };
  Kind kind = Kind::Missing;
  Attributes attributes = 0;
  Object *holder = nullptr;
  /// An AccessorPair for an accessor.
  Value value = Value::undefined();
};

/// These run no program code and change nothing that a program can see. Uncacheable means that
/// a hook has the answer.
PropertyLookup lookupOwnProperty(Runtime &rt, Object *object, PropertyKey key);
/// `object` may be null.
PropertyLookup lookupProperty(Runtime &rt, Object *object, PropertyKey key);

} // namespace kiln
