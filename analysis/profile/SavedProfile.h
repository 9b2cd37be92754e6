//===- SavedProfile.h - A run's feedback, read from a file ----------------===//
#pragma once

#include "analysis/facts/Facts.h"

#include <memory>
#include <nlohmann/json_fwd.hpp>

namespace kiln {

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
  /// Its number in the profile's `facts`, and the hash of the bytecode that those describe.
  uint32_t id = kNone;
  std::string code;
  /// In order of position.
  std::vector<SiteProfile> sites;
  std::vector<DeoptProfile> deopts;
};

using FileProfile = std::vector<FunctionProfile>;

/// By function index, null where there is none. `stale` gets those whose source has changed.
std::vector<const FunctionProfile *> matchFile(const FileProfile &file, Image image,
                                               std::vector<const FunctionProfile *> &stale);

struct SavedProfile {
  /// The functions that two files share, and then the last components of their paths.
  using Likeness = std::pair<size_t, size_t>;
  /// Gives what is wrong with the text, or nothing.
  std::optional<std::string> parse(std::string_view text);
  /// Null if none is like it.
  std::pair<const FileProfile *, Likeness> findFile(const std::string &path, Image image) const;
  /// matchFile, for the file that findFile gives.
  std::vector<const FunctionProfile *> match(const std::string &path, Image image,
                                             std::vector<const FunctionProfile *> &stale) const;

  std::map<std::string, FileProfile> files;
  /// By path, the EvalText of those that the program evaluated.
  std::map<std::string, std::vector<std::string>> evaluated;
  std::vector<std::vector<std::string>> layouts;
  /// What a build reads. Null if it has none.
  std::shared_ptr<const nlohmann::json> facts;
};

} // namespace kiln
