//===- CharacterTests.h - Nodes that test characters against a class ------===//
#pragma once

#include "codegen/ir/ByteScan.h"
#include "codegen/ir/Emitter.h"
#include "codegen/regexp/CharacterClass.h"

namespace kiln::regexp {

class CharacterTests {
public:
  CharacterTests(ir::Emitter &emitter, bool isWide) : emitter(emitter), isWide(isWide) {}

  /// A Bool. `c` is known to be among `possible`, or else the answer does not matter.
  ir::Node *contains(const CharacterClass &members, ir::Node *c, const Filter &possible);
  /// These give a bit for each of sixteen code units, which is set for all members. In UTF-16 it is
  /// also set for all units from 255 on, if some of them is a member.
  ir::Node *scan(const Filter &members, ir::Node *address, int32_t offset = 0);
  /// In UTF-16 any other unit may pass too.
  ir::Node *scan(const Probe &probe, ir::Node *address);
  ir::Node *inRange(ir::Node *c, char32_t first, char32_t end);
  /// Looks up the byte `index` of `table`.
  ir::Node *lookUp(std::span<const uint8_t> table, ir::Node *index);
  /// The character as a Filter sees it.
  ir::Node *clamp(ir::Node *c);

  /// Where `tables` will be.
  ir::Node *tablesAddress = nullptr;
  std::vector<uint8_t> tables;

private:
  template <typename T> int32_t addTable(std::span<const T> table);
  ir::Node *isNotZero(ir::Node *value) {
    return emitter.invert(emitter.equal(value, emitter.integer(0)));
  }
  ir::Node *scanBytes(Filter bytes, ir::Node *address, int32_t offset, ir::ByteScan::Units units);
  ir::Node *inFilter(const Filter &members, ir::Node *c, const Filter &possible);
  ir::Node *inByteTable(const Filter &members, ir::Node *c);
  ir::Node *inTwoLevelTable(const CharacterClass &members, ir::Node *c);

  ir::Emitter &emitter;
  bool isWide;
  std::map<std::string, int32_t> tableOffsets;
  /// Eight filters share a table, with a bit each.
  std::vector<Filter> tabledFilters;
  std::vector<int32_t> filterTables;
};

} // namespace kiln::regexp
