//===- CodeModule.h - Compiled functions and their run-time state ---------===//
#pragma once

#include "runtime/core/object/Object.h"

#include "codegen/tables/BuiltProgram.h"
#include "runtime/core/vm/Tiering.h"

#include <chrono>

namespace kiln {

struct Unit;

struct FunctionCounters {
  /// Counted only under --stats.
  uint64_t entries = 0;
  uint64_t deopts = 0;
  bool isRetired = false;
  bool isHotOnGenericPaths = false;
  /// When it last counted a batch of those.
  std::chrono::nanoseconds lastGenericBatch{};
};

struct BindingState {
  // gc-safe: while it is bound, a pinned shape or a watch keeps it.
  Object *prototype = nullptr;
  /// The constructor whose `prototype` that is, if one has been checked.
  // gc-safe: the module's owner keeps both.
  Object *constructor = nullptr;
  uint32_t prototypesSeen = 0;
  /// Its claims hold. Under --stress-deopt its cells do not show it.
  bool isBound = false;
  bool isPoisoned = false;
};

/// What one compilation gave: all of `kiln build`'s, or one function of the JIT.
class CodeModule {
public:
  /// `units` are in the order of the Facts that the code was compiled from. `owner` keeps what
  /// the code needs.
  CodeModule(Runtime &rt, const CompiledCode &code, const std::vector<Unit *> &units,
             const Unit &owner);
  ~CodeModule();

  const TableHeader &tables() const { return *code.tables; }
  const CompiledFunctionRecord &function(uint32_t id) const {
    return tables().view(tables().functions)[id];
  }
  Code &codeOf(uint32_t unit, uint32_t function) const;
  CodePosition positionOf(uint32_t site) const;

  /// Makes what the function needs, but for the Codes, which it appends to `codes`.
  void prepare(uint32_t id, std::vector<std::pair<Unit *, uint32_t>> &codes);

  // Bindings.cpp. Each gives whether the code may go on.
  bool bindShape(uint32_t binding, uint32_t cell, uint64_t header);
  /// Gives the position of the matching shape in the list, or -1.
  int64_t bindAnyShape(uint32_t list, uint64_t header);
  bool bindConstructor(uint32_t binding, Value constructor);
  bool bindHolder(uint32_t binding, Value holder);
  bool bindAssumptions(uint32_t binding);
  void unbindAll();
  /// Makes the function's bindings fail for good, so that its running calls soon exit.
  void poison(uint32_t id);

  // GenericPaths.cpp
  /// The function has counted a batch in `cell`. Gives whether it may go on.
  bool toleratesGenericPaths(uint32_t function, uint32_t cell);

  Runtime &rt;
  CompiledCode code;
  const std::vector<Unit *> &units;
  std::vector<FunctionCounters> counters;

private:
  void setValue(uint32_t slot, Value value);
  void unbind(uint32_t binding);
  bool bindPrototype(uint32_t binding, Object *prototype);
  bool checkClaims(const BindingRecord &record, Object *defaultBase);
  bool checkClaim(const ClaimRecord &claim, Object *base);
  bool isExpected(Value value, const KnownFunction &expected) const;
  bool hasLayout(uint32_t binding, uint32_t cell, uint64_t header) const;

  const Unit &owner;
  std::vector<BindingState> bindings;
  std::vector<uint32_t> boundBindings;
};

/// Under --stress-deopt, true now and then.
bool shouldStressDeopt(Runtime &rt);

/// Watching any other object would change a layout that running code may have checked.
inline bool isWatchable(Value object) {
  return object.hasKind(CellKind::Function) ||
         (object.hasKind(CellKind::Object) && object.asObject()->isDictionary());
}

} // namespace kiln
