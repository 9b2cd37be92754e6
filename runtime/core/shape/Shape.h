//===- Shape.h - Layouts, shapes and their transitions --------------------===//
//
// A layout is a root (a kind of object and an inline capacity) plus ordered keys and
// attributes. A shape is a layout plus a prototype. Nothing here allocates on the heap,
// but a full collection frees whatever no object uses: pin a shape to hold on to it.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/PropertyKey.h"

#include <memory>
#include <span>

namespace kiln {

struct ValueArray;
class PropertyList;

using Attributes = uint8_t;
namespace attribute {
enum : Attributes {
  kNone = 0,
  kWritable = 1,
  kEnumerable = 2,
  kConfigurable = 4,
  /// The slot holds an AccessorPair.
  kAccessor = 8,
  /// What assignment gives.
  kPlain = kWritable | kEnumerable | kConfigurable,
  /// What builtin and class methods have.
  kHidden = kWritable | kConfigurable,
  /// Only in dictionaries: a change must be reported.
  kWatched = 16,
  /// Only in dictionaries: the slot holds the IntrinsicId of a value that is not made yet.
  kLazy = 32,
};
} // namespace attribute

inline constexpr uint32_t kMaxInlineCapacity = 64;
inline constexpr uint32_t kDefaultInlineCapacity = 4;

/// Of every object whose properties are in a hash table. It has no keys and no inline slots.
inline constexpr LayoutIndex kDictionaryLayout = 1;
/// Of a function whose `length`, `name` and `prototype` are not made yet.
inline constexpr LayoutIndex kLazyFunctionLayout = 2;
/// The layout of an ordinary object with no properties.
constexpr LayoutIndex emptyObjectLayout(uint32_t inlineCapacity) { return 3 + inlineCapacity; }
/// The same for the other kinds, which have no inline slots. All arrays share one.
constexpr LayoutIndex emptyLayoutOf(CellKind kind) {
  CellKind family = isArrayKind(kind) ? CellKind::ArrayInt32 : kind;
  return emptyObjectLayout(kMaxInlineCapacity) + static_cast<uint32_t>(family) -
         static_cast<uint32_t>(CellKind::BeforeObjects);
}
inline constexpr LayoutIndex kFirstSeededLayout = 192;
static_assert(emptyLayoutOf(CellKind::Count) <= kFirstSeededLayout);

// Caches file primitives under these. No cell has them in its header.
inline constexpr ShapeIndex kStringShape = 1;
inline constexpr ShapeIndex kNumberShape = 2;
/// Of the main realm's arrays that have no named properties and the usual prototype.
inline constexpr ShapeIndex kArrayShape = 3;
/// Of the main realm's fresh closures, but for generator and async functions.
inline constexpr ShapeIndex kClosureShape = 4;

/// Of ordinary objects with the default capacity, no named properties and no prototype.
inline constexpr ShapeIndex kBareShape = 5;

struct LayoutProperty {
  PropertyKey key;
  Attributes attributes;
  bool operator==(const LayoutProperty &) const = default;
};

/// Property i is in inline slot i, or in out-of-line slot i - inlineCapacity.
struct Layout {
  static constexpr uint32_t kNotFound = UINT32_MAX;
  uint32_t find(PropertyKey key) const;
  /// Valid until the next transition is made.
  std::span<const LayoutProperty> properties() const;

  LayoutIndex index = 0;
  uint32_t count = 0;
  uint32_t inlineCapacity = 0;
  uint32_t transitionCount = 0;
  bool isExtensible = true;
  /// Every property is a data property with a string key and attribute::kPlain.
  bool isPlain = true;
  bool isMarked = false;
  /// Most layouts have one shape and one child, and those are in no hash table.
  bool hasOtherShapes = false;
  ShapeIndex firstShape = 0;
  ShapeIndex lastShape = 0;
  Layout *firstChild = nullptr;
  Layout *lastTransition = nullptr;
  Layout *parent = nullptr;
  /// Of the transition from the parent. The key is Empty for the one that prevents extensions.
  LayoutProperty label{PropertyKey::decode(Value::empty()), attribute::kNone};
  /// The enumerable string keys, once something has asked for them.
  ValueArray *enumerableKeys = nullptr;
  /// Shared along a chain of transitions: only the first `count` are this layout's.
  std::shared_ptr<PropertyList> list;
};

struct Shape {
  Object *prototype;
  /// 0 if the shape is free.
  LayoutIndex layout;
  bool isPinned;
  bool isMarked;
  /// An object may have been given it while a full collection was marking.
  bool isNewlyUsed;
};

class ShapeTable {
public:
  void initialize();

  /// For a layout that some shape has, or that is seeded.
  Layout &layout(LayoutIndex index) const { return *layouts[index]; }
  /// Also for an empty layout, which is made on first use.
  Layout &ensureLayout(LayoutIndex index);

  /// Makes the next layout from kFirstSeededLayout on: `parent` (an emptyObjectLayout or an
  /// earlier seed) plus a property, or without extensions if the key is Empty. Seeds are distinct,
  /// never freed, and made right after Runtime::initialize.
  LayoutIndex seedLayout(LayoutIndex parent, PropertyKey key,
                         Attributes attributes = attribute::kPlain);

  /// Null if the transition has not been made.
  Layout *findTransition(Layout &from, PropertyKey key, Attributes attributes);
  Layout &withProperty(Layout &from, PropertyKey key, Attributes attributes);
  /// Of an ordinary object with just these plain properties.
  Layout &plainLayout(std::span<const PropertyKey> keys, uint32_t inlineCapacity);
  Layout &withoutExtensions(Layout &from);
  /// The same keys in the same slots, with other attributes.
  Layout &withAttributes(Layout &from, std::span<const Attributes> attributes);

  /// `prototype` is null, or Object::becomePrototype has been called on it.
  ShapeIndex shapeFor(Runtime &rt, LayoutIndex layout, Object *prototype);
  void pin(ShapeIndex shape);
  /// Gives one of the constants above its meaning.
  void defineFixedShape(ShapeIndex shape, LayoutIndex layout, Object *prototype);
  void setEnumerableKeys(Layout &layout, ValueArray *keys);

  // For the collector.
  void traceRoots(Tracer &tracer);
  /// Until the sweep, whatever shapeFor gives is a root.
  void startFollowing() { isFollowing = true; }
  void trace(Tracer &tracer, ShapeIndex shape);
  /// After a full collection's marking. Returns whether it freed a shape.
  bool sweep();
  bool isFree(ShapeIndex shape) const { return shapes[shape].layout == 0; }
  /// Free ones included.
  size_t layoutCount() const;
  bool isFreeLayout(LayoutIndex index) const { return layouts[index] == nullptr; }

  /// By index. Both tables move when they grow.
  Shape *shapes;
  Layout **layouts;

private:
  struct State;
  Layout &addChild(Layout &parent, LayoutProperty property);
  /// Where the shape is filed, or 0 is if there is none yet.
  ShapeIndex &placeOfShape(Layout &layout, const Object *prototype);
  void traceLayout(Tracer &tracer, Layout *layout);

  State *state;
  bool isFollowing;
};

} // namespace kiln
