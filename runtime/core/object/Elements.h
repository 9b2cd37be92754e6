//===- Elements.h - Indexed properties, dense and sparse ------------------===//
#pragma once

#include "runtime/core/object/Array.h"

namespace kiln {

/// The array that holds the elements of `object` in place, or null if it has none that way.
inline Array *denseElementsOf(Object *object) {
  if (object->is<Array>())
    return object->hasFlag(Storage::kSparse) ? nullptr : object->as<Array>();
  return object->storage ? object->storage->elements : nullptr;
}

/// Calls `visit(key, attributes)` for all properties but dense elements, oldest first.
template <typename Visit> void forEachStoredKey(Runtime &rt, Object *object, Visit &&visit) {
  if (object->isDictionary())
    for (const DictionaryEntry &entry : object->storage->entries())
      if (!entry.isDeleted())
        visit(entry.key(), entry.attributes());
  for (const LayoutProperty &property : object->layout(rt).properties())
    visit(property.key, property.attributes);
}

/// Whether `elements`, the dense ones of `object` or null, may grow to hold `index`.
bool staysDense(Object *object, Array *elements, uint32_t index);
/// Moves the elements into the object's dictionary. A frozen array keeps them in place.
void convertToSparse(Runtime &rt, Object *object);
/// Adds an absent element to an extensible object, and extends an array's length to cover it.
void addElement(Runtime &rt, Object *object, uint32_t index, Value value,
                Attributes attributes = attribute::kPlain);
/// Gives a dictionary-mode object another table with the same named properties.
void replaceDictionary(Runtime &rt, Object *object, Storage *dictionary);

} // namespace kiln
