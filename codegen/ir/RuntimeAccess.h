//===- RuntimeAccess.h - Nodes that read the runtime's data ---------------===//
#pragma once

#include "codegen/ir/Emitter.h"
#include "codegen/ir/ProgramTables.h"
#include "runtime/core/object/Array.h"
#include "runtime/core/object/Function.h"
#include "runtime/core/object/TypedArray.h"

namespace kiln::ir {

namespace offsets {
inline constexpr int64_t kArrayElements = offsetof(Array, elements);
inline constexpr int64_t kArrayLength = offsetof(Array, length);
inline constexpr int64_t kArrayCapacity = offsetof(Array, capacity);
inline constexpr int64_t kFunctionCode = offsetof(Function, code);
/// Of word `index` of a table or a cell.
constexpr int64_t word(size_t index) { return static_cast<int64_t>(index * sizeof(Value)); }
} // namespace offsets

Node *addressOf(Emitter &emitter, CodeSymbol symbol, int64_t offset = 0);
inline Node *runtimeAddress(Emitter &emitter, size_t offset = 0) {
  return addressOf(emitter, {CodeSymbol::Kind::Runtime}, static_cast<int64_t>(offset));
}

/// A CallHelper node, not yet emitted.
Node *makeHelperCall(Emitter &emitter, Helper helper, const std::vector<Node *> &inputs);
inline Node *exceptionSentinel(Emitter &emitter) {
  return emitter.tagged(Value::fromBits(Value::kException));
}
inline Node *isException(Emitter &emitter, Node *result) {
  return emitter.equal(result, emitter.integer(Value::kException));
}

inline Node *loadHeader(Emitter &emitter, Node *cell) {
  return emitter.load(Width::Word, heapId(heaps::Header), cell, 0);
}
inline Node *shapeOfHeader(Emitter &emitter, Node *header) {
  return emitter.emit(Op::Shr, {header, emitter.integer(Cell::kShapeShift)});
}
/// `offset` is that of a member of Protectors.
Node *protectorHolds(Emitter &emitter, size_t offset);

inline constexpr int kFirstTypedType = static_cast<int>(ValueType::Int8Array);
inline constexpr int kFirstTypedKind = static_cast<int>(CellKind::Int8Array);
static_assert(static_cast<int>(ValueType::Float64Array) - kFirstTypedType ==
              static_cast<int>(CellKind::Float64Array) - kFirstTypedKind);

/// The type that HasType sees in a cell of this kind.
constexpr TypeSet typeOfKind(CellKind kind) {
  if (isArrayKind(kind))
    return types::Array;
  if (isCallableKind(kind))
    return types::Function;
  if (isKindBetween(kind, CellKind::Int8Array, CellKind::Float64Array))
    return TypeSet(
        static_cast<ValueType>(static_cast<int>(kind) - kFirstTypedKind + kFirstTypedType));
  switch (kind) {
  case CellKind::String:
    return types::String;
  case CellKind::Symbol:
    return types::Symbol;
  case CellKind::BigInt:
    return types::BigInt;
  case CellKind::Object:
    return types::Object;
  case CellKind::Arguments:
  case CellKind::MappedArguments:
    return types::Arguments;
  case CellKind::Map:
    return types::Map;
  case CellKind::Set:
    return types::Set;
  default:
    return isObjectKind(kind) ? types::OtherObject : types::Internal;
  }
}
/// For one type that has a single kind.
CellKind kindOfType(TypeSet type);

// `type` is String, one typed array, or Array for an array that is dense.
/// An Int that is a position in one of the program's tables.
inline Node *tableIndex(Emitter &emitter, uint32_t index) {
  return addressOf(emitter, {CodeSymbol::Kind::Number}, index);
}

/// What a run has seen a GetElement give.
enum class ElementHistory : uint8_t { Unknown, Numbers, Missed };

inline bool isForwarder(std::string_view name) {
  return name == "call" || name == "apply" || name == "bind";
}

/// These tell how a value is encoded, where the node that makes it shows that.
bool isTaggedInt32(const Node *value);
bool isTaggedDouble(const Node *value);

Node *loadLength(Emitter &emitter, Node *object, TypeSet type);
/// Not for a string.
Node *loadElementPointer(Emitter &emitter, Node *array, TypeSet type);
Width elementWidth(TypeSet type);
/// Boxed, and Empty for a hole. The index is within the length.
Node *loadElementAt(Emitter &emitter, Node *elements, TypeSet type, Node *index);
inline Node *loadElement(Emitter &emitter, Node *array, TypeSet type, Node *index) {
  return loadElementAt(emitter, loadElementPointer(emitter, array, type), type, index);
}

} // namespace kiln::ir
