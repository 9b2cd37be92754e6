//===- ProfiledFacts.h - The Facts of a build, from saved profiles --------===//
#pragma once

#include "analysis/profile/SavedProfile.h"

#include <memory>

namespace kiln {

class ProfiledFacts {
public:
  /// `images` hold their source, and `paths` has the real path of each.
  ProfiledFacts(const ProgramImages &images, std::vector<std::string> paths);
  ProfiledFacts(const ProfiledFacts &) = delete;
  ~ProfiledFacts();

  struct Outcome {
    /// What is wrong with the profile, if it cannot be used.
    std::optional<std::string> problem;
    /// The functions of the program that it describes, and those that have changed since.
    size_t freshFunctions = 0;
    size_t staleFunctions = 0;
  };
  /// Merges a profile with the earlier ones.
  Outcome add(const SavedProfile &profile);
  /// It has only the variants that are described, but for those that calls name.
  Facts finish();

private:
  class Reader;
  struct Tables;
  std::unique_ptr<Tables> tables;
};

} // namespace kiln
