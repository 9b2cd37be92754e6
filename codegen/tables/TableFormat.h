//===- TableFormat.h - The tables that go with compiled code --------------===//
//
// Compiled code refers to three zeroed arrays: cells (raw words), values and inline
// caches. These tables tell the runtime how to fill them, and how to read the code's
// frames. Like an image, they are one block of bytes that is used in place.
//
// A binding ties predicted layouts, and claims about their prototype chain, to run-time
// shapes. A binding with no shapes holds a function's claims about builtins.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/tables/ExitFormat.h"
#include "frontend/bytecode/Image.h"

namespace kiln {

/// Consecutive records of another table.
struct RecordRun {
  uint32_t first = 0;
  uint32_t count = 0;
};

/// An instruction, and the inlined call that it runs in.
struct SiteRecord {
  uint32_t unit;
  uint32_t function;
  uint32_t offset;
  /// A site, or kNone.
  uint32_t caller;
  auto operator<=>(const SiteRecord &) const = default;
};

/// Something that must exist before a compiled function first runs.
struct NeedRecord {
  enum class Kind : uint32_t {
    /// The value `slot` is string `b` of unit `a`.
    String,
    /// The value `slot` is the BigInt that string `b` of unit `a` spells.
    BigInt,
    /// The value `slot` is the atom of the `b` characters at `a` in the tables' text.
    Text,
    /// The value `slot` is the IntrinsicId `a`.
    Intrinsic,
    /// The value `slot` is the WellKnownSymbol `a`.
    Symbol,
    /// The value `slot` has the low bits `a` and the high bits `b`.
    Live,
    /// The Code of function `b` of unit `a`.
    Code,
    /// The cell `slot` is the header of object literals with the layout `a`.
    LiteralHeader,
    /// The cell `slot` is the header of plain typed arrays of the CellKind `a`, or of Buffers if
    /// `b`.
    TypedArrayHeader,
    /// The cells of binding `a` match nothing.
    Binding,
  };
  Kind kind;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t slot = 0;
  auto operator<=>(const NeedRecord &) const = default;
};

/// The next layout from kFirstSeededLayout on.
struct LayoutSeed {
  /// In place of a unit: `string` is where a C string starts in the tables' text.
  static constexpr uint32_t kInText = kNone - 1;
  /// In place of a unit: it adds no key, but prevents extensions.
  static constexpr uint32_t kNoExtensions = kNone;

  uint32_t parent;
  uint32_t unit;
  uint32_t string;
  uint32_t attributes;
  auto operator<=>(const LayoutSeed &) const = default;
};

/// The inline slots of a function's instances (`offset` is kNone), or of one of its literals.
struct CapacityRecord {
  uint32_t unit;
  uint32_t function;
  uint32_t offset;
  uint32_t capacity;
  auto operator<=>(const CapacityRecord &) const = default;
};

/// A function that a claim expects. With no unit and no builtin, any value will do.
struct KnownFunction {
  uint32_t unit = kNone;
  uint32_t index = kNone;
  uint32_t builtin = kNone;
  auto operator<=>(const KnownFunction &) const = default;
};

struct ClaimRecord {
  enum class Kind : uint32_t {
    Data,
    Getter,
    Setter,
    Absent,
    /// Assigning to the key adds an own property.
    Assignable,
    /// The base is an ordinary function, and the key's value is what `instanceof` looks for.
    InstancePrototype,
  };
  /// Stands for the binding's prototype, or for the global scope if it has no shapes.
  static constexpr uint32_t kDefaultBase = kNone;

  Kind kind;
  /// These two are values: the object to look in, and the key.
  uint32_t base = kDefaultBase;
  uint32_t key = kNone;
  KnownFunction expected;
  /// The value that gets what was found, or kNone.
  uint32_t result = kNone;
  /// The code treats the result as a constant, so no later binding may change it.
  uint32_t isConstant = 0;
};

struct BoundShapeRecord {
  uint32_t binding;
  uint32_t layout;
  /// See ir::BoundShape.
  uint32_t cell;
};

struct BindingRecord {
  /// Holds the constructor or holder that it is bound through; with no shapes, whether the claims
  /// hold.
  uint32_t cell;
  RecordRun shapes;
  RecordRun claims;
};

enum class EntryKind : uint32_t {
  /// The calling convention that all tiers share.
  Generic,
  /// Takes what its variant reads, with numbers unboxed.
  Typed,
  /// Takes over an interpreter frame at a loop, until the loop ends.
  Loop,
};

struct CompiledFunctionRecord {
  uint32_t unit;
  uint32_t function;
  EntryKind kind;
  /// The offset of a Loop entry's LoopHeader.
  uint32_t loopOffset;
  /// A Generic entry that only passes its arguments to a Typed one.
  uint32_t isAdapter;
  /// Inference knew too little, so it serves only when there is no JIT to do better.
  uint32_t isFallback;
  RecordRun needs;
  /// By rising offset.
  RecordRun returnPoints;
};

/// A place in machine code that a call returns to.
struct ReturnPoint {
  /// From the start of the function. For a call that is not an exit, it may lie a little later.
  uint32_t codeOffset;
  /// The call's site; for an exit, the position of its template.
  uint32_t payload;
  /// An exit's OperandLocations. It has at least one.
  RecordRun operands;

  bool isExit() const { return operands.count != 0; }
};

/// From here on, a function's machine code belongs to the same inlined call as the site.
struct SiteRun {
  uint32_t function;
  uint32_t codeOffset;
  uint32_t site;
  auto operator<=>(const SiteRun &) const = default;
};

struct TableHeader {
  ImageArray<CompiledFunctionRecord> functions;
  ImageArray<SiteRecord> sites;
  ImageArray<NeedRecord> needs;
  ImageArray<LayoutSeed> layouts;
  /// Sorted.
  ImageArray<CapacityRecord> capacities;
  ImageArray<BindingRecord> bindings;
  ImageArray<BoundShapeRecord> shapes;
  ImageArray<ClaimRecord> claims;
  /// Each is a count, then (binding, cell) for each shape that a Dispatch tells apart.
  ImageArray<uint32_t> dispatchLists;
  ImageArray<ReturnPoint> returnPoints;
  ImageArray<OperandLocation> operands;
  /// Sorted. Only the profiler reads them.
  ImageArray<SiteRun> siteRuns;
  ImageArray<uint32_t> exitTemplates;
  ImageArray<char> text;
  uint32_t cellCount;
  uint32_t valueCount;
  uint32_t cacheCount;

  template <typename T> std::span<const T> view(ImageArray<T> array) const {
    return {reinterpret_cast<const T *>(reinterpret_cast<const char *>(this) + array.offset),
            array.count};
  }
  template <typename T> std::span<const T> view(ImageArray<T> array, RecordRun run) const {
    return view(array).subspan(run.first, run.count);
  }
};

/// Built code reports its generic paths whenever their costs add up to this.
inline constexpr int64_t kGenericPathBatch = 20000;

/// What a cell holds in place of a shape's index while its binding is not bound.
inline constexpr uint64_t kUnboundShape = UINT32_MAX;

} // namespace kiln
