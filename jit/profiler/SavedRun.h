//===- SavedRun.h - What only a run under --profile-out notes -------------===//
#pragma once

#include "analysis/facts/ProfileFormat.h"
#include "codegen/tables/ExitFormat.h"
#include "jit/profiler/JsonText.h"

#include <cstdio>
#include <set>

namespace kiln {

struct Code;
struct Object;
struct Runtime;

struct SavedRun {
  FILE *file;
  std::string path;
  bool isSampling = false;
  std::map<const Code *, std::map<std::pair<uint32_t, ExitReason>, uint64_t>> deopts;
  std::map<const Code *, uint64_t> microseconds;
  /// By new.target and prototype, the inline capacities that objects were given.
  /// gc-safe: the prototypes are only compared, for a prediction.
  std::map<const Code *, std::map<const Object *, std::set<uint32_t>>> capacities;
  /// By prototype, how many of a sample of objects had each number of properties.
  /// gc-safe: as above.
  std::map<const Object *, std::map<uint32_t, uint64_t>> propertyCounts;
  /// By the offset of a loop's header, the types of the registers there.
  std::map<std::pair<const Code *, uint32_t>, std::vector<TypeSet>> loopEntryTypes;
};

inline void appendItem(std::string &list, const std::string &item) {
  list.append(list.empty() ? "" : ",").append(item);
}

inline std::string typesText(TypeSet types) {
  std::string text;
  for (; !types.empty(); types = types - TypeSet(types.first()))
    text.append(text.empty() ? "" : "|")
        .append(profile_format::kTypeNames[static_cast<size_t>(types.first())]);
  return '"' + text + '"';
}

} // namespace kiln
