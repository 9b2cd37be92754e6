//===- JitTask.h - One compilation of the optimizing tier -----------------===//
#pragma once

#include "analysis/facts/Facts.h"
#include "jit/code/CodeModule.h"
#include "runtime/core/shape/InlineCache.h"

namespace kiln {

/// The compiling thread reads nothing else that can change. It owns the code and its tables.
struct JitTask {
  void compile();
  /// Roughly, once it is compiled. The Facts and tables take a few times what the code does.
  size_t byteSize() const {
    return sizeof(JitTask) + 8 * (static_cast<const char *>(addresses.back()) -
                                  static_cast<const char *>(addresses.front()));
  }
  ProgramImages images;
  /// By unit.
  std::vector<BuiltUnit> units;
  /// Variant 0 is the function to compile.
  Facts facts;
  /// kNone for a generic entry.
  uint32_t loopOffset = kNone;
  Code *code = nullptr;
  /// The live values of the Facts, and afterwards those that the code names.
  std::vector<Value> offeredValues;
  std::vector<Value> heldValues;
  /// Of the units that the Facts name. gc-safe: they are offered and held too.
  std::vector<Value> keepers;

  /// False if the function is too large, or the system gives no executable memory.
  bool succeeded = false;
  double milliseconds = 0;
  std::vector<uint8_t> tables;
  /// These three share one block of allocateTables.
  std::span<uint64_t> cells;
  std::span<Value> values;
  std::span<PropertyCache> caches;
  /// The start of each function, then the end of the last.
  std::vector<const void *> addresses;
  /// The code holds its address, so it has one before it is made.
  alignas(CodeModule) std::byte module[sizeof(CodeModule)];
};

} // namespace kiln
