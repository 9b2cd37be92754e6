//===- DigitBlocks.h - Base64 and hex, a block of digits at a time --------===//
//
// Each function converts whole blocks for as long as they hold nothing but digits and
// fit, and gives how much of its input that was. The caller does the rest.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace kiln {

/// The standard one, and the one for URLs.
inline constexpr std::string_view kBase64Alphabets[] = {
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};
/// The first two are positions in kBase64Alphabets.
enum class Base64Alphabet : uint8_t { Standard, Url, Either };

size_t encodeBase64Blocks(std::span<const uint8_t> bytes, std::string_view alphabet, uint8_t *out);
size_t decodeBase64Blocks(std::span<const uint8_t> text, Base64Alphabet alphabet,
                          std::span<uint8_t> out);
size_t encodeHexBlocks(std::span<const uint8_t> bytes, uint8_t *out);
size_t decodeHexBlocks(std::span<const uint8_t> text, std::span<uint8_t> out);

} // namespace kiln
