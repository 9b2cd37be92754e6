//===- Heap.h - Abstract objects, and the cells that hold their values ----===//
//
// A cell only grows. Reading one subscribes the running block to it, and a write
// that adds something wakes its readers.
//
// An object "escapes" when a reference to it is lost in an unknown value. From then
// on it sees what is stored through unknown values, and those of its properties
// whose names are read through unknown values escape too.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Inference.h"
#include "analysis/inference/Value.h"

#include <unordered_set>

namespace kiln::inference {

struct FunctionPlan;
struct Site;
struct Variant;

using ObjectId = uint32_t;
using Subject = Instability::Subject;

/// Bounds walks along prototype chains, which can be cyclic among abstract objects.
inline constexpr uint32_t kMaxChainLength = 16;

/// A block of a variant.
struct Reader {
  uint32_t variant = kNone;
  uint32_t block = 0;
  bool operator==(const Reader &) const = default;
};

struct Cell {
  Value value;
  std::vector<Reader> readers;
  /// Whatever it holds escapes.
  bool leaks = false;
};

struct Property {
  bool isAccessor() const { return getter != nullptr; }
  bool exists() const { return isAccessor() || !cell.value.isBottom(); }

  Key key = kNone;
  /// Its readers also wake when the property becomes an accessor, or its object less predictable.
  Cell cell;
  /// Both or neither are set.
  Cell *getter = nullptr;
  Cell *setter = nullptr;
  /// For a property of a builtin object: it has been given its initial value.
  bool isSeeded = false;
  /// The runtime provides it, and the program has not been seen to write it.
  bool isPristine = false;
  bool isDeleted = false;
};

enum class ObjectKind : uint8_t {
  Plain,
  /// Also an arguments object.
  Array,
  TypedArray,
  Map,
  Set,
  Closure,
  /// Its slots are the target, the receiver and the arguments.
  Bound,
  /// A builtin function, namespace or prototype.
  Builtin,
  Scope,
  /// A builtin iterator or a generator: it yields `elements`, and is sent `keys`.
  Iterator,
  /// Resolves to `elements`.
  Promise,
  Other,
};

/// Stands for all the objects that one site makes in one variant.
struct Object {
  ObjectId id = 0;
  ObjectKind kind = ObjectKind::Other;
  TypeSet type;
  /// The set of just this object.
  IdSet self = 0;

  Cell prototype;
  /// Stored under any index. Also the values of a collection.
  Cell elements;
  Cell keys;
  /// Stored under a string or symbol that is not known.
  Cell computed;
  /// Holds nothing; its readers wake when a property is added, or the object escapes.
  Cell revision;
  /// A tuple's elements, a scope's variables or a closure's captures.
  std::vector<Cell *> slots;
  std::vector<Property *> properties;

  /// Where it is first made; null for a builtin.
  const Site *birth = nullptr;
  /// A closure's code, or that of an instance's new.target.
  FunctionPlan *function = nullptr;
  /// The variant whose arguments an arguments object holds.
  Variant *frame = nullptr;
  std::optional<BuiltinId> builtin;
  std::string_view path;
  /// How many variants a closure has.
  uint32_t variantCount = 0;

  bool hasEscaped = false;
  /// Native code may read any of its properties.
  bool isExposed = false;
  bool isPrototype = false;
  /// The `exports` that a CommonJS file is given.
  bool isExports = false;
  /// A literal or an instance, whose layouts can be found by following its construction.
  bool isBuiltInView = false;
  /// Its properties change in ways that layouts do not describe.
  bool isIrregular = false;
  bool losesAnyProperty = false;
  /// A literal that is frozen before anything else sees it.
  bool isFrozen = false;
  /// A literal with a spread.
  bool takesCopies = false;
  /// An array that was made with a length.
  bool hasHoles = false;
  /// An array that gets its length otherwise than by stores past its end, as far as can be seen.
  bool isSizedElsewhere = false;
  /// It is made at several sites, or by several variants.
  bool isShared = false;
};

class Heap {
public:
  Heap(const ProgramImages &images, const InferenceOptions &options);

  // Objects
  Object &create(ObjectKind kind, TypeSet type);
  Object &operator[](ObjectId id) { return objects[id]; }
  uint32_t objectCount() const { return objects.size(); }
  static Value valueOf(const Object &object) {
    return {.types = object.type, .objects = object.self};
  }
  std::span<const ObjectId> objectsOf(const Value &value) {
    work += sets[value.objects].size();
    return sets[value.objects];
  }
  /// Null unless the value's objects are exactly one.
  Object *soleObject(const Value &value);
  /// Made empty if the object lacks it, so that a reader can wait for it.
  Property &property(Object &object, Key key);
  Property *findProperty(const Object &object, Key key);
  void storeProperty(Object &object, Key key, const Value &value);
  void storeAccessor(Object &object, Key key, const Value &getter, const Value &setter);
  void storeComputed(Object &object, const Value &value);
  void logStore(const Object &object, Key key, const Value &value);
  void makeIrregular(Object &object);
  void setPrototype(Object &object, const Value &prototype);

  // Values
  /// Returns whether `into` grew.
  bool join(Value &into, const Value &other);
  /// The same, but a range that keeps growing is widened.
  bool accumulate(Value &into, const Value &other);
  Value joined(Value value, const Value &other) {
    join(value, other);
    return value;
  }
  /// The part of a value that has these types. It stays possibly missing if they include Undefined.
  Value narrowed(const Value &value, TypeSet mask);
  /// The value with only the known objects that pass `keep`.
  template <typename Predicate> Value filtered(Value value, Predicate keep) {
    std::vector<ObjectId> kept;
    TypeSet keptTypes;
    for (ObjectId id : objectsOf(value)) {
      if (keep(objects[id])) {
        kept.push_back(id);
        keptTypes |= objects[id].type;
      }
    }
    if (kept.size() == sets[value.objects].size())
      return value;
    value.objects = sets.intern(std::move(kept));
    if (!value.isUnknown)
      value.types = (value.types - types::AnyObject) | keptTypes;
    return value;
  }

  // Cells
  Cell &createCell() { return cells.emplace_back(); }
  const Value &read(Cell &cell);
  void write(Cell &cell, Value value);
  /// The same, and notes it if the subject becomes unstable.
  void write(Cell &cell, const Value &value, Subject subject, std::string_view name);
  void wake(Cell &cell);

  // Escapes
  void escape(const Value &value);
  /// Gives the value to native code.
  void expose(const Value &value);
  void leak(Cell &cell);
  void readThroughUnknown(Key key);
  void readAnyKeyThroughUnknown();
  Cell &storedThroughUnknown(Key key) { return unknownAccesses[key].stored; }

  void note(Instability::Kind kind, Subject subject, std::string_view name, TypeSet before = {},
            TypeSet after = {});
  std::vector<Instability> takeInstabilities();
  bool isOverBudget() const { return work > options.workBudget; }

  const InferenceOptions &options;
  KeyTable keys;
  IdSets sets;
  uint64_t work = 0;

  /// What is running. The position is the one that instabilities are blamed on.
  struct Cursor {
    Reader reader;
    FunctionRef function;
    uint32_t offset = 0;
  } cursor;

  /// To a property, or to an element if the key is kNone. It has only the definite types.
  struct Store {
    ObjectId object;
    Key key;
    TypeSet types;
    Cursor cursor;
  };
  /// With InferenceOptions::keepsValues, in the order in which they were first met.
  std::vector<Store> stores;
  /// Counts the instructions that have been met.
  uint32_t clock = 0;

  // For the solver to collect.
  std::vector<Reader> woken;
  std::vector<ObjectId> escapedFunctions;
  bool hasNewIrregularArrays = false;

private:
  struct UnknownAccess {
    Cell stored;
    bool isRead = false;
    /// Properties of escaped objects, which leak once the name is read.
    std::vector<Property *> waiting;
  };

  void limitObjects(Value &value);
  void unsettle(Object &object);
  void escapeObject(Object &object);
  void escapeProperty(const Object &object, Property &property);

  std::deque<Object> objects;
  std::deque<Cell> cells;
  std::unordered_map<uint64_t, Property> properties;
  std::map<Key, UnknownAccess> unknownAccesses;
  std::unordered_set<uint64_t> loggedStores;
  bool isAnyKeyRead = false;
  std::vector<ObjectId> escaping;
  bool isEscaping = false;
  std::map<std::tuple<FunctionRef, uint32_t, Instability::Kind>, Instability> instabilities;
};

} // namespace kiln::inference
