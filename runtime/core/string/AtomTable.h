//===- AtomTable.h - The weak set of all atoms ----------------------------===//
#pragma once

#include "runtime/core/string/String.h"

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

namespace kiln {

struct BigInt;

class AtomTable {
public:
  AtomTable();

  /// The atom with the text of `probe`, which is flat and has its hash; or null.
  String *find(Runtime &rt, String *probe);
  /// Makes `string`, whose text is not in the table, an atom.
  void add(String *string);
  /// Adds a copy of `probe` that lies outside the heap.
  String *addStatic(const String &probe);
  void sweep(const Tracer &tracer);

  struct NumberString {
    Value number;
    String *string;
  };
  /// The text of recently converted numbers. gc-safe: every collection empties it.
  std::array<NumberString, 256> numberStrings{};
  /// The text of small integers, by value. It grows on demand, and has gaps. gc-safe: permanent.
  std::vector<String *> smallIntegerStrings;
  /// The values of BigInt literals, by the atoms of their digits. gc-safe: swept.
  std::unordered_map<String *, BigInt *> bigIntLiterals;

private:
  /// The hash is repeated here so that a probe need not touch other atoms.
  class Slot {
  public:
    Slot() = default;
    explicit Slot(const String *atom) : atom(const_cast<String *>(atom)), hash(atom->cachedHash) {}

    String *atom = nullptr;
    uint32_t hash = 0;
  };

  size_t mask() const { return slots.size() - 1; }
  void insert(Slot slot);
  void erase(String *atom);
  void rebuild(size_t capacity);

  std::vector<Slot> slots;
  size_t count = 0;
  std::vector<String *> youngAtoms;
  std::deque<String> staticAtoms;
};

} // namespace kiln
