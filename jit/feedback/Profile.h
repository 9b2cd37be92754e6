//===- Profile.h - What a function has been seen to do --------------------===//
//
// A warm function is run for a while one instruction at a time, and each instruction's
// operands are noted. The interpreter itself pays nothing for this.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/TypeSet.h"
#include "runtime/interpreter/Frame.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace kiln {

/// Distinct items, until there are too many to be of use.
template <typename T, size_t Limit> struct Seen {
  bool contains(const T &item) const { return std::ranges::find(items, item) != items.end(); }
  /// Whether the item was added.
  bool add(const T &item) {
    if (isOverflowed || contains(item))
      return false;
    isOverflowed = items.size() == Limit;
    if (!isOverflowed)
      items.push_back(item);
    return !isOverflowed;
  }

  std::vector<T> items;
  bool isOverflowed = false;
};

struct SiteFeedback {
  /// As in SiteFacts.
  std::vector<TypeSet> inputs;
  TypeSet result;
  /// The headers of a named access's receivers, or of what a construction or a literal made. Their
  /// shapes are pinned.
  Seen<uint64_t, 8> headers;
  Seen<Code *, 6> callees;
  /// The receivers of `call` and `apply`, or the new.targets of a construction.
  Seen<Code *, 4> secondCallees;
  /// The builtin that a GetGlobal or a GetNamed gave, or kNoBuiltin.
  Seen<BuiltinId, 1> builtins;
  /// How many compilations have had a guard fail here.
  uint8_t failures = 0;
};

struct Profile {
  /// By bytecode offset, for each instruction that has run.
  std::unordered_map<uint32_t, SiteFeedback> sites;
  TypeSet receiver;
  std::vector<TypeSet> parameters;
};

TypeSet typeOfValue(Value value);

/// For a frame that has just been entered.
void noteEntry(Profile &profile, Frame &frame);

/// Runs the instruction at the frame's pc, and notes what it does. Gives the function's result if
/// that ends it.
std::optional<Result<Value>> stepAndNote(Runtime &rt, Profile &profile, Frame &frame);

} // namespace kiln
