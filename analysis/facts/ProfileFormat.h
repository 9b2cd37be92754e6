//===- ProfileFormat.h - What a saved profile's writer and readers share --===//
//
// docs/profiles.md describes the file. Members may be added without a new version, and
// every version that was released must stay readable.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/TypeSet.h"
#include "frontend/bytecode/Walk.h"
#include "runtime/builtins/BuiltinInfo.h"
#include "runtime/core/value/Cell.h"

#include <map>
#include <vector>

namespace kiln::profile_format {

inline constexpr std::string_view kName = "kiln-profile";
inline constexpr int kVersion = 1;
/// Starts the last member, whose value is the hash of all that comes before this text.
inline constexpr std::string_view kChecksumPrefix = "\"checksum\":\"";

/// The `path` of the builtins that are written in JavaScript.
inline constexpr std::string_view kBuiltinsPath = "kiln:builtins";

/// By AccessCase::Kind.
inline constexpr std::string_view kCaseNames[] = {"field", "add", "inherited", "accessor",
                                                  "missing"};

/// By ValueType.
inline constexpr std::string_view kTypeNames[] = {
#define KILN_TYPE(Name) #Name,
    KILN_VALUE_TYPES(KILN_TYPE)
#undef KILN_TYPE
};

/// 64-bit FNV-1a, in hexadecimal.
inline std::string hashOf(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (uint8_t byte : text)
    hash = (hash ^ byte) * 0x100000001B3;
  std::string digits(16, '0');
  for (size_t i = digits.size(); i-- > 0; hash >>= 4)
    digits[i] = "0123456789abcdef"[hash & 15];
  return digits;
}

/// By function: the hash of its source, and how many earlier functions of the file have that hash.
inline std::vector<std::pair<std::string, uint32_t>> identitiesOf(Image image) {
  std::vector<std::pair<std::string, uint32_t>> identities;
  std::map<std::string, uint32_t> counts;
  for (const FunctionRecord &record : image.functions()) {
    std::string hash = hashOf(image.source().substr(
        record.sourceStart, std::max(record.sourceStart, record.sourceEnd) - record.sourceStart));
    identities.emplace_back(hash, counts[hash]++);
  }
  return identities;
}

/// Equal sources can give other bytecode, in other surroundings or in another kiln.
inline std::string codeHashOf(Image image, const FunctionRecord &record) {
  std::string outline = std::to_string(kCellKindCount);
  forEachInstruction(image, record, [&](uint32_t, Instruction instruction) {
    outline.append(instruction.info().name).push_back(static_cast<char>(instruction.size()));
    instruction.forEachUse([&](Reg) { outline.push_back(','); });
  });
  return hashOf(outline);
}

/// Each with its string. A name that the file declares again gets a number.
inline std::vector<std::pair<std::string, uint32_t>> privateNamesOf(Image image) {
  std::vector<std::pair<std::string, uint32_t>> names;
  std::map<std::string, uint32_t> counts;
  for (uint32_t index = 0; index < image.header().strings.count; ++index)
    if (image.string(index).isPrivateName)
      names.emplace_back(image.utf8(index) + "." + std::to_string(counts[image.utf8(index)]++),
                         index);
  return names;
}

inline std::string nameOf(const BuiltinInfo &builtin) {
  std::string role = builtin.role == BuiltinRole::Getter   ? "get "
                     : builtin.role == BuiltinRole::Setter ? "set "
                                                           : "";
  return role.append(builtin.owner).append(".").append(builtin.name);
}

} // namespace kiln::profile_format
