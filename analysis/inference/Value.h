//===- Value.h - What inference knows about one value ---------------------===//
#pragma once

#include "analysis/facts/TypeSet.h"
#include "analysis/inference/IdSets.h"
#include "analysis/inference/Keys.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace kiln::inference {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// The assumed bound of lengths, counters and numbers read from text. Two of them multiply exactly.
inline constexpr double kNominalSize = 0x1p26;
/// The assumed bound of an integer that grows by addition.
inline constexpr double kNominalSum = 0x1p40;
inline constexpr double kMaxExactInteger = 0x1p53;

/// Bounds of a number. They are estimates, so they choose types and never decide a branch.
struct Range {
  double low = kInfinity;
  double high = -kInfinity;

  bool empty() const { return low > high; }
  bool isSingle() const { return low == high; }
  bool contains(double number) const { return low <= number && number <= high; }
  bool within(Range other) const { return other.low <= low && high <= other.high; }
  double magnitude() const { return std::max(-low, high); }
  Range operator|(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  Range operator&(Range other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  bool operator==(const Range &) const = default;
};

inline constexpr Range kAnyRange{-kInfinity, kInfinity};
inline constexpr Range kInt32Range{INT32_MIN, INT32_MAX};
inline constexpr Range kUint32Range{0, UINT32_MAX};

/// A constant that may decide a branch. It lives in registers only.
enum class Literal : uint8_t { None, False, True, Integer };

struct Value {
  /// Among numbers, Int32 stands for every whole number in `range`, Double for fractions, NaN and
  /// the infinities, and WideInt is unused. See predictedTypes.
  TypeSet types;
  IdSet objects = 0;
  /// The sites of loads that may have found nothing. The undefined that they would give is left out
  /// of `types` until the program shows that it expects one.
  IdSet missingAt = 0;
  /// Set if the value's one string or symbol is known.
  Key key = kNone;
  Range range;
  /// It may also be any object that escaped, or one that inference never saw.
  bool isUnknown : 1 = false;
  /// It came through a property or a captured variable since the loads of `missingAt`.
  bool wasStored : 1 = false;
  /// An integer, or the NaN of `Number(undefined)` or of `charCodeAt` past the end.
  bool mayBeNaN : 1 = false;
  /// A number that was just compared with a limit, so that it makes a safe index.
  bool isInBounds : 1 = false;
  /// If it has unrelated types, that may be only because an unknown value went into it.
  bool isVague : 1 = false;
  Literal literal = Literal::None;
  /// How often `range` has grown, where values accumulate.
  uint8_t growth = 0;

  /// Any value of some primitive types.
  static Value of(TypeSet types);
  static Value undefined() { return of(types::Undefined); }
  static Value unknown();
  static Value boolean(bool truth);
  static Value constant(double number);
  static Value integer(Range range) { return {.types = types::Int32, .range = range}; }
  static Value size() { return integer({0, kNominalSize}); }
  /// Any number in the range.
  static Value fraction(Range range);
  static Value keyed(TypeSet type, Key key) { return {.types = type, .key = key}; }

  /// No execution that the analysis has seen so far produces it.
  bool isBottom() const { return types.empty() && missingAt == 0; }
  bool maybe(TypeSet other) const { return types.maybe(other); }
  bool is(TypeSet other) const { return types.is(other); }
  bool mayBeUndefined() const { return maybe(types::Undefined) || missingAt != 0; }
  /// The key, if the value is just that one string or symbol; else kNone.
  Key singleKey() const {
    return is(types::String | types::Symbol) && key != keys::CommandLine ? key : kNone;
  }
  /// Whether reading a string at this index is likely to find a character.
  bool isSafeIndex() const { return isInBounds || range.isSingle(); }
  /// The index, if the number part is a single one; else kNone.
  uint32_t singleIndex() const;
  /// The part that has these primitive types.
  Value primitives(TypeSet mask = types::Primitive) const;

  /// Its types, or none if inference cannot tell which family it is of.
  TypeSet definiteTypes() const;
  /// In the terms of Facts.
  TypeSet predictedTypes() const;
};

/// Rounds the bounds that grew outwards to a few fixed ones, so that loops converge.
Range widenRange(Range before, Range after, bool isCoarse);

/// Whether the types are unrelated, leaving null, undefined and the kinds of number aside.
bool mixesFamilies(TypeSet types);

} // namespace kiln::inference
