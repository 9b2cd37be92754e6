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
  explicit PositionTableWriter(uint32_t functionStart) : source(functionStart) {}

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

inline uint32_t lookUpPosition(std::span<const uint8_t> table, uint32_t functionStart,
                               uint32_t codeOffset) {
  size_t next = 0;
  auto read = [&] {
    uint32_t number = 0;
    for (uint32_t shift = 0;; shift += 7) {
      uint32_t byte = table[next++];
      number |= (byte & 0x7F) << shift;
      if (byte < 0x80)
        return number;
    }
  };
  uint32_t code = 0;
  uint32_t source = functionStart;
  while (next < table.size()) {
    code += read();
    if (code > codeOffset)
      break;
    uint32_t step = read();
    source += step >> 1 ^ (0 - (step & 1));
  }
  return source;
}

} // namespace kiln
