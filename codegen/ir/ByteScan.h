//===- ByteScan.h - What a ScanBytes node looks for -----------------------===//
#pragma once

#include <bit>
#include <cstdint>

namespace kiln::ir {

struct ByteScan {
  /// How the table describes the set.
  enum class Form : uint8_t {
    /// Each member is at the place of its low four bits. None is above 127.
    Sparse,
    /// A regexp::ByteSet with no member above 127.
    Ascii,
    /// Any regexp::ByteSet.
    Any,
  };

  enum class Units : uint8_t {
    Bytes,
    /// Of 16 bits, where those above 255 count as 255.
    Saturated,
    /// Of 16 bits, of which the lower 8 count.
    Truncated,
  };

  bool isWide() const { return units != Units::Bytes; }
  int64_t encode() const { return std::bit_cast<int64_t>(*this); }
  static ByteScan decode(int64_t bits) { return std::bit_cast<ByteScan>(bits); }

  /// These two are in bytes, from the node's inputs.
  int32_t table = 0;
  int16_t offset = 0;
  Units units = Units::Bytes;
  Form form = Form::Any;
};

} // namespace kiln::ir
