//===- IteratorHelper.h - Iterators that draw from other iterators --------===//
#pragma once

#include "runtime/builtins/iterator/IteratorProtocol.h"

namespace kiln {

struct IteratorHelper : SlottedObject {
  KILN_CELL_KIND(IteratorHelper)
  /// Gives the next value, or Empty at the end. If it throws, the open sources are closed.
  using Step = Result<Value> (*)(Runtime &rt, IteratorHelper *helper);
  enum class Status : uint8_t { Fresh, Suspended, Running, Done };

  /// Its sources are all closed at first.
  static IteratorHelper *create(Runtime &rt, Step step, size_t sourceCount, Value argument);

  size_t sourceCount() const { return sources->length / 2; }
  bool isOpen(size_t source) const { return !sources->data()[2 * source + 1].isEmpty(); }
  void open(Runtime &rt, size_t source, IteratorRecord record);
  /// The next value of a source. Empty if it is closed, or ends and so becomes closed.
  Result<Value> pull(Runtime &rt, size_t source = 0);
  /// The same, but without reading the value. False at the end.
  Result<bool> skip(Runtime &rt, size_t source = 0);
  /// Closes the open sources, last first. Keeps the first exception, a pending one included.
  Result<void> closeAll(Runtime &rt, bool isThrowing = false);

  Step step;
  /// An IteratorRecord for each.
  ValueArray *sources;
  // These three are for `step` to use.
  Value argument;
  Value state;
  double counter;
  Status status;
};

/// GetIteratorDirect.
Result<IteratorRecord> getIteratorDirect(Runtime &rt, Object *iterator);
/// GetIteratorFlattenable, for an object, or a string where the caller allows one.
Result<IteratorRecord> getIteratorFlattenable(Runtime &rt, Value source);

} // namespace kiln
