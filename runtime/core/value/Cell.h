//===- Cell.h - The header of everything on the heap ----------------------===//
//
// Byte 0 is the CellKind, bytes 1-3 the layout index, byte 4 the collector's state,
// and bytes 5-7 the shape index. Cells that are not objects use bytes 1-3 as they like.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

namespace kiln {

class Tracer;
struct Runtime;

enum class CellKind : uint8_t {
  /// No cell has it, so a zeroed cache matches nothing.
  Invalid,
#define KILN_CELL(Name, ...) Name,
#include "runtime/core/value/CellKinds.def"
  BeforeObjects = 31,
#define KILN_OBJECT(Name, ...) Name,
#include "runtime/core/value/CellKinds.def"
  Count
};
inline constexpr size_t kCellKindCount = static_cast<size_t>(CellKind::Count);

constexpr bool isKindBetween(CellKind kind, CellKind first, CellKind last) {
  return kind >= first && kind <= last;
}
constexpr bool isObjectKind(CellKind kind) { return kind > CellKind::BeforeObjects; }
constexpr bool isDenseArrayKind(CellKind kind) {
  return isKindBetween(kind, CellKind::ArrayInt32, CellKind::ArrayAnyHoley);
}
constexpr bool isArrayKind(CellKind kind) {
  return isKindBetween(kind, CellKind::ArrayInt32, CellKind::ArraySlow);
}
constexpr bool isTypedArrayKind(CellKind kind) {
  return isKindBetween(kind, CellKind::Int8Array, CellKind::BigUint64Array);
}
constexpr bool isCallableKind(CellKind kind) {
  return isKindBetween(kind, CellKind::Function, CellKind::CallableProxy);
}

/// The bits of byte 4. A new cell has none.
namespace gc_state {
enum : uint8_t {
  /// Storing a cell that is not settled into this one must be reported.
  kWatchStores = 1,
  /// It has survived a collection, or is static.
  kOld = 2,
  /// Heap::makePermanent has listed it.
  kPermanent = 0x40,
  /// Not the collector's: the object has lost a property, and kept a layout.
  kHasLostProperty = 0x20,
  /// Not the collector's: the object is, or was, some object's prototype.
  kIsPrototype = 0x80,
};
} // namespace gc_state

using LayoutIndex = uint32_t;
using ShapeIndex = uint32_t;

struct Cell {
  static constexpr size_t kKindOffset = 0;
  static constexpr size_t kGcStateOffset = 4;
  static constexpr int kLayoutShift = 8;
  static constexpr int kGcStateShift = 32;
  static constexpr int kShapeShift = 40;
  static constexpr uint32_t kMaxIndex = 0xFFFFFF;
  /// The header bits of a cell outside the heap.
  static constexpr uint64_t kStatic = uint64_t{gc_state::kOld} << kGcStateShift;

  static constexpr uint64_t makeHeader(CellKind kind, LayoutIndex layout = 0,
                                       ShapeIndex shape = 0) {
    return static_cast<uint64_t>(kind) | uint64_t{layout} << kLayoutShift |
           uint64_t{shape} << kShapeShift;
  }

  CellKind kind() const { return static_cast<CellKind>(header); }
  /// The kind and the layout index.
  uint32_t layoutWord() const { return static_cast<uint32_t>(header); }
  LayoutIndex layoutIndex() const { return layoutWord() >> kLayoutShift; }
  ShapeIndex shapeIndex() const { return header >> kShapeShift; }
  uint8_t gcState() const { return static_cast<uint8_t>(header >> kGcStateShift); }

  // These write the whole word, so that a later load of it is forwarded from the store.
  void setKind(CellKind kind) { header = (header & ~uint64_t{0xFF}) | static_cast<uint8_t>(kind); }
  void addGcState(uint8_t bits) { header |= uint64_t{bits} << kGcStateShift; }
  void removeGcState(uint8_t bits) { header &= ~(uint64_t{bits} << kGcStateShift); }
  void setShape(LayoutIndex layout, ShapeIndex shape) {
    header = (header & 0xFF000000FF) | makeHeader(CellKind::Invalid, layout, shape);
  }

  /// T declares `static bool classof(CellKind)`.
  template <typename T> bool is() const { return T::classof(kind()); }
  template <typename T> T *as() {
    assert(is<T>());
    return static_cast<T *>(this);
  }

  uint64_t header;
};

/// Declares `classof` in a cell type that has one kind.
#define KILN_CELL_KIND(Name)                                                                       \
  static constexpr CellKind kKind = CellKind::Name;                                                \
  static constexpr bool classof(CellKind kind) { return kind == kKind; }

struct ObjectHooks;
#define KILN_CELL(Name, trace, finalize)                                                           \
  void trace(Tracer &, Cell *);                                                                    \
  void finalize(Cell *);
#define KILN_OBJECT(Name, trace, finalize, hooks)                                                  \
  void trace(Tracer &, Cell *);                                                                    \
  void finalize(Cell *);                                                                           \
  extern const ObjectHooks hooks;
#include "runtime/core/value/CellKinds.def"

} // namespace kiln
