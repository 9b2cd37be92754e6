//===- Shape.cpp - Layouts, shapes and their transitions ------------------===//

#include "runtime/core/shape/Shape.h"

#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/Object.h"

#include <unordered_map>

namespace kiln {

/// The keys of a chain of layouts, with a hash index once there are many.
class PropertyList {
public:
  explicit PropertyList(std::span<const LayoutProperty> initial)
      : properties(initial.begin(), initial.end()) {}

  /// Looks among the first `count`.
  uint32_t find(PropertyKey key, uint32_t count) {
    if (count <= kMaxLinearSearch) {
      for (uint32_t i = 0; i < count; ++i)
        if (properties[i].key == key)
          return i;
      return Layout::kNotFound;
    }
    if (indexedCount < count)
      extendIndex();
    for (uint32_t i = key.hash();; ++i) {
      uint32_t position = buckets[i & (buckets.size() - 1)];
      if (position == Layout::kNotFound || (position < count && properties[position].key == key))
        return position;
    }
  }

  std::vector<LayoutProperty> properties;

private:
  static constexpr uint32_t kMaxLinearSearch = 12;

  void extendIndex() {
    if (buckets.size() < 2 * properties.size()) {
      buckets.assign(std::bit_ceil(3 * properties.size()), Layout::kNotFound);
      indexedCount = 0;
    }
    for (; indexedCount < properties.size(); ++indexedCount) {
      uint32_t i = properties[indexedCount].key.hash();
      while (buckets[i & (buckets.size() - 1)] != Layout::kNotFound)
        ++i;
      buckets[i & (buckets.size() - 1)] = indexedCount;
    }
  }

  std::vector<uint32_t> buckets;
  uint32_t indexedCount = 0;
};

uint32_t Layout::find(PropertyKey key) const {
  return count == 0 ? kNotFound : list->find(key, count);
}

std::span<const LayoutProperty> Layout::properties() const {
  return {count == 0 ? nullptr : list->properties.data(), count};
}

namespace {

using WordPair = std::pair<uint64_t, uint64_t>;
struct WordPairHash {
  size_t operator()(WordPair pair) const noexcept {
    return pair.first + pair.second * 0x9E3779B97F4A7C15;
  }
};

/// The label of the transition that prevents extensions.
constexpr LayoutProperty kNoExtensions{PropertyKey::decode(Value::empty()), attribute::kNone};

WordPair transitionKey(const Layout &from, LayoutProperty label) {
  return {label.key.encoded().bits(), uint64_t{from.index} << 8 | label.attributes};
}

WordPair shapeKey(LayoutIndex layout, const Object *prototype) {
  return {reinterpret_cast<uintptr_t>(prototype), layout};
}

template <typename T> uint32_t takeIndex(std::vector<T> &table, std::vector<uint32_t> &freeList) {
  if (freeList.empty()) {
    if (table.size() > Cell::kMaxIndex)
      exitOutOfMemory();
    table.emplace_back();
    return table.size() - 1;
  }
  uint32_t index = freeList.back();
  freeList.pop_back();
  return index;
}

} // namespace

struct ShapeTable::State {
  std::vector<Shape> shapes;
  std::vector<Layout *> layouts;
  std::vector<ShapeIndex> freeShapes;
  std::vector<LayoutIndex> freeLayouts;
  std::unordered_map<WordPair, Layout *, WordPairHash> transitions;
  std::unordered_map<WordPair, ShapeIndex, WordPairHash> shapesByParts;
  /// These may refer to young cells.
  std::vector<ShapeIndex> newShapes;
  std::vector<Layout *> newLayouts;
  /// The layouts below it are never freed.
  LayoutIndex firstTransientLayout = kFirstSeededLayout;
};

size_t ShapeTable::layoutCount() const { return state->layouts.size(); }

void ShapeTable::initialize() {
  state = new State;
  state->layouts.resize(kFirstSeededLayout);
  layouts = state->layouts.data();
  // The layouts that setting up a realm makes go below the seeds, whose numbers are fixed.
  for (LayoutIndex index = emptyLayoutOf(CellKind::Count); index < kFirstSeededLayout; ++index)
    state->freeLayouts.push_back(index);
  ensureLayout(kDictionaryLayout).isPlain = false;
  ensureLayout(kLazyFunctionLayout).isPlain = false;
  state->shapes.assign(kBareShape + 1, {.layout = kDictionaryLayout, .isPinned = true});
  shapes = state->shapes.data();
  defineFixedShape(kBareShape, emptyObjectLayout(kDefaultInlineCapacity), nullptr);
}

Layout &ShapeTable::ensureLayout(LayoutIndex index) {
  if (!layouts[index]) {
    assert(index < kFirstSeededLayout);
    uint32_t capacity = index - emptyObjectLayout(0);
    layouts[index] =
        new Layout{.index = index, .inlineCapacity = capacity <= kMaxInlineCapacity ? capacity : 0};
  }
  return *layouts[index];
}

LayoutIndex ShapeTable::seedLayout(LayoutIndex parent, PropertyKey key, Attributes attributes) {
  assert(state->layouts.size() == state->firstTransientLayout);
  ++state->firstTransientLayout;
  state->freeLayouts.clear();
  return addChild(ensureLayout(parent), {key, attributes}).index;
}

Layout &ShapeTable::addChild(Layout &parent, LayoutProperty property) {
  LayoutIndex index = takeIndex(state->layouts, state->freeLayouts);
  layouts = state->layouts.data();
  auto *child = new Layout{.index = index,
                           .count = parent.count,
                           .inlineCapacity = parent.inlineCapacity,
                           .isExtensible = parent.isExtensible,
                           .isPlain = parent.isPlain,
                           .parent = &parent,
                           .label = property,
                           .list = parent.list};
  if (property.key == kNoExtensions.key) {
    child->isExtensible = false;
  } else {
    if (!child->list || child->list->properties.size() != parent.count)
      child->list = std::make_shared<PropertyList>(parent.properties());
    child->list->properties.push_back(property);
    ++child->count;
    child->isPlain &= property.attributes == attribute::kPlain && property.key.isString();
  }
  layouts[index] = child;
  if (!parent.firstChild)
    parent.firstChild = child;
  else
    state->transitions.emplace(transitionKey(parent, property), child);
  state->newLayouts.push_back(child);
  ++parent.transitionCount;
  parent.lastTransition = child;
  return *child;
}

Layout *ShapeTable::findTransition(Layout &from, PropertyKey key, Attributes attributes) {
  for (Layout *child : {from.lastTransition, from.firstChild})
    if (child && child->label == LayoutProperty{key, attributes})
      return child;
  if (from.transitionCount == (from.firstChild ? 1 : 0))
    return nullptr;
  auto found = state->transitions.find(transitionKey(from, {key, attributes}));
  return found == state->transitions.end() ? nullptr : from.lastTransition = found->second;
}

Layout &ShapeTable::withProperty(Layout &from, PropertyKey key, Attributes attributes) {
  Layout *known = findTransition(from, key, attributes);
  return known ? *known : addChild(from, {key, attributes});
}

Layout &ShapeTable::plainLayout(std::span<const PropertyKey> keys, uint32_t inlineCapacity) {
  Layout *layout = &ensureLayout(emptyObjectLayout(inlineCapacity));
  for (PropertyKey key : keys)
    layout = &withProperty(*layout, key, attribute::kPlain);
  return *layout;
}

Layout &ShapeTable::withoutExtensions(Layout &from) {
  return from.isExtensible ? withProperty(from, kNoExtensions.key, kNoExtensions.attributes) : from;
}

Layout &ShapeTable::withAttributes(Layout &from, std::span<const Attributes> attributes) {
  uint32_t unchanged = 0;
  while (unchanged < from.count && from.properties()[unchanged].attributes == attributes[unchanged])
    ++unchanged;
  Layout *layout = &from;
  while (layout->count > unchanged || !layout->isExtensible)
    layout = layout->parent;
  for (uint32_t i = layout->count; i < from.count; ++i)
    layout = &withProperty(*layout, from.properties()[i].key, attributes[i]);
  return from.isExtensible ? *layout : withoutExtensions(*layout);
}

ShapeIndex &ShapeTable::placeOfShape(Layout &layout, const Object *prototype) {
  if (layout.firstShape != 0 ? shapes[layout.firstShape].prototype == prototype
                             : !layout.hasOtherShapes)
    return layout.firstShape;
  layout.hasOtherShapes = true;
  return state->shapesByParts[shapeKey(layout.index, prototype)];
}

ShapeIndex ShapeTable::shapeFor(Runtime &rt, LayoutIndex layoutIndex, Object *prototype) {
  assert(!prototype || prototype->isPrototype());
  Layout &layout = ensureLayout(layoutIndex);
  Shape &last = shapes[layout.lastShape];
  if (layout.lastShape != 0 && last.layout == layoutIndex && last.prototype == prototype) {
    last.isNewlyUsed = isFollowing;
    return layout.lastShape;
  }

  ShapeIndex &index = placeOfShape(layout, prototype);
  if (index == 0) {
    index = takeIndex(state->shapes, state->freeShapes);
    shapes = state->shapes.data();
    shapes[index] = {.prototype = prototype, .layout = layoutIndex};
    state->newShapes.push_back(index);
    // Only a full collection frees it, and the layout that is often new with it.
    rt.heap.noteExternalAllocation(sizeof(Shape) + sizeof(Layout));
  }
  shapes[index].isNewlyUsed = isFollowing;
  return layout.lastShape = index;
}

void ShapeTable::defineFixedShape(ShapeIndex shape, LayoutIndex layout, Object *prototype) {
  shapes[shape] = {.prototype = prototype, .layout = ensureLayout(layout).index, .isPinned = true};
  placeOfShape(ensureLayout(layout), prototype) = shape;
}

void ShapeTable::pin(ShapeIndex shape) { shapes[shape].isPinned = true; }

void ShapeTable::setEnumerableKeys(Layout &layout, ValueArray *keys) {
  layout.enumerableKeys = keys;
  state->newLayouts.push_back(&layout);
}

void ShapeTable::traceRoots(Tracer &tracer) {
  if (tracer.isFullCollection()) {
    for (ShapeIndex index = 0; index < state->shapes.size(); ++index)
      if (shapes[index].isPinned || shapes[index].isNewlyUsed)
        trace(tracer, index);
    for (LayoutIndex index = 0; index < state->firstTransientLayout; ++index)
      traceLayout(tracer, layouts[index]);
    // A layout may have got its keys after it was marked.
    for (Layout *layout : state->layouts)
      if (isFollowing && layout && layout->isMarked)
        tracer.visit(layout->enumerableKeys);
  } else {
    for (ShapeIndex index : state->newShapes)
      tracer.visit(shapes[index].prototype);
    for (Layout *layout : state->newLayouts) {
      tracer.visit(layout->enumerableKeys);
      tracer.visit(layout->label.key.encoded());
    }
  }
  state->newShapes.clear();
  state->newLayouts.clear();
}

void ShapeTable::trace(Tracer &tracer, ShapeIndex shape) {
  shapes[shape].isMarked = true;
  tracer.visit(shapes[shape].prototype);
  traceLayout(tracer, layouts[shapes[shape].layout]);
}

void ShapeTable::traceLayout(Tracer &tracer, Layout *layout) {
  for (; layout && !layout->isMarked; layout = layout->parent) {
    layout->isMarked = true;
    tracer.visit(layout->enumerableKeys);
    tracer.visit(layout->label.key.encoded());
  }
}

bool ShapeTable::sweep() {
  size_t freeCount = state->freeShapes.size();
  for (ShapeIndex index = 0; index < state->shapes.size(); ++index) {
    Shape &shape = shapes[index];
    if (!shape.isMarked && !isFree(index)) {
      if (Layout &owner = layout(shape.layout); owner.firstShape == index)
        owner.firstShape = 0;
      else
        state->shapesByParts.erase(shapeKey(shape.layout, shape.prototype));
      state->freeShapes.push_back(index);
      shape = {};
    }
    shape.isMarked = shape.isNewlyUsed = false;
  }
  isFollowing = false;

  // A dead layout is unlinked while its parent, which may be dead too, still exists.
  for (Layout *layout : state->layouts) {
    if (layout && !layout->isMarked) {
      if (layout->parent->firstChild == layout)
        layout->parent->firstChild = nullptr;
      else
        state->transitions.erase(transitionKey(*layout->parent, layout->label));
      --layout->parent->transitionCount;
      layout->parent->lastTransition = nullptr;
    }
  }
  for (Layout *&layout : state->layouts) {
    if (layout && layout->isMarked) {
      layout->isMarked = false;
    } else if (layout) {
      state->freeLayouts.push_back(layout->index);
      delete layout;
      layout = nullptr;
    }
  }
  return state->freeShapes.size() != freeCount;
}

} // namespace kiln
