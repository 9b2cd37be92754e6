//===- Placeholders.h - Keeps the program's numbering out of a module -----===//
//
// An edit to one function shifts the numbers of the sites, cells and functions after it. So a
// module counts what it names by itself, and its object file gets the real numbers afterwards.
// A function that has not changed then compiles to the same bytes, which can be cached.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/ProgramTables.h"

namespace kiln {

/// What a record in LLVM's stack maps stands for.
struct StackMapRecord {
  uint32_t function;
  bool isExit;
  /// See ReturnPoint.
  uint32_t payload;
  auto operator<=>(const StackMapRecord &) const = default;
};

class Placeholders {
public:
  /// With `keepsNames`, symbols stay as they are, for a person to read.
  explicit Placeholders(bool keepsNames) : keepsNames(keepsNames) {}

  /// The name of a symbol that stands for `name` plus `offset`. With no name, for the offset alone.
  std::string symbolFor(const std::string &name, int64_t offset);
  /// Puts the real symbols into an object file of the module.
  void fillIn(std::string &object) const;

  bool keepsNames;
  /// By line, by the id of a stack map record, and by the name of an alias class.
  Interned<uint32_t> sites;
  Interned<StackMapRecord> records;
  Interned<uint32_t> heaps;

private:
  Interned<std::pair<std::string, int64_t>> symbols;
};

} // namespace kiln
