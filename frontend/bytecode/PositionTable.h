//===- PositionTable.h - The map from code to source offsets --------------===//
//
// Each entry is two LEB128 numbers: the step in the code, and the zigzag-encoded
// step in the source. An entry holds until the next one.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

class PositionTableWriter {
public:
  explicit PositionTableWriter(uint32_t functionStart) : source(functionStart) {
    table.reserve(128);
  }

  void add(uint32_t codeOffset, uint32_t sourceOffset) {
    if (sourceOffset == source)
      return;
    uint32_t step = sourceOffset - source;
    write(codeOffset - code);
    write(step << 1 ^ (0 - (step >> 31)));
    code = codeOffset;
    source = sourceOffset;
  }

  std::span<const uint8_t> bytes() const { return table; }

private:
  void write(uint32_t number) {
    for (; number >= 0x80; number >>= 7)
      table.push_back(number | 0x80);
    table.push_back(number);
  }

  std::vector<uint8_t> table;
  uint32_t code = 0;
  uint32_t source;
};

class PositionReader {
public:
  PositionReader(std::span<const uint8_t> table, uint32_t functionStart)
      : table(table), source(functionStart) {
    readCode();
  }

  /// The source offset of an instruction, which is not before the last one asked for.
  uint32_t advanceTo(uint32_t codeOffset) {
    for (; code <= codeOffset; readCode()) {
      uint32_t step = read();
      source += step >> 1 ^ (0 - (step & 1));
    }
    return source;
  }

private:
  void readCode() { code = next < table.size() ? code + read() : UINT64_MAX; }
  uint32_t read() {
    uint32_t number = 0;
    for (uint32_t shift = 0;; shift += 7) {
      uint32_t byte = table[next++];
      number |= (byte & 0x7F) << shift;
      if (byte < 0x80)
        return number;
    }
  }

  std::span<const uint8_t> table;
  size_t next = 0;
  /// Where the next entry starts to hold.
  uint64_t code = 0;
  uint32_t source;
};

} // namespace kiln
