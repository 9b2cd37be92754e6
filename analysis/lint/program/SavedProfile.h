//===- SavedProfile.h - A run's feedback, read from a file ----------------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln::lint {

struct SiteProfile {
  /// From the start of its function's source.
  int64_t at = 0;
  std::string opcode;
  uint64_t count = 0;
  std::vector<TypeSet> inputs;
  TypeSet result;
  /// For each shape that it met, an index into SavedProfile::layouts.
  std::vector<size_t> shapes;
  bool hasOtherShapes = false;
};

struct DeoptProfile {
  int64_t at;
  std::string reason;
  uint64_t count;
};

struct FunctionProfile {
  std::string name;
  std::pair<std::string, uint32_t> identity;
  uint64_t microseconds = 0;
  /// In order of position.
  std::vector<SiteProfile> sites;
  std::vector<DeoptProfile> deopts;
};

struct SavedProfile {
  /// Gives what is wrong with the text, or nothing.
  std::optional<std::string> parse(std::string_view text);
  /// By function index, null where there is none. `stale` gets those whose source has changed.
  std::vector<const FunctionProfile *> match(const std::string &path, Image image,
                                             std::vector<const FunctionProfile *> &stale) const;

  std::map<std::string, std::vector<FunctionProfile>> files;
  std::vector<std::vector<std::string>> layouts;
};

} // namespace kiln::lint
