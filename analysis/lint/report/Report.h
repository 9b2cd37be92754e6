//===- Report.h - What a check found, apart from any format ---------------===//
#pragma once

#include "analysis/lint/report/Rules.h"
#include "analysis/lint/report/SourceText.h"
#include "frontend/source/Diagnostic.h"

#include <map>
#include <memory>
#include <optional>

namespace kiln::lint {

struct Location {
  const SourceText *file = nullptr;
  /// In bytes.
  uint32_t offset = 0;
};

/// A step on the path from a cause to the code that it slows.
struct PathStep {
  Location location;
  std::string note;
};

/// What a profile says of a finding.
enum class Verdict : uint8_t { NoProfile, NotRun, Unconfirmed, Confirmed, OnlyObserved };

struct Finding {
  Rule rule;
  Severity severity;
  Location location;
  std::string message;
  std::string fix;
  std::vector<PathStep> path;
  /// The loops and recursions around the hottest code involved, counted through calls.
  uint32_t depth = 0;
  Verdict verdict = Verdict::NoProfile;
  /// From a profile: that code's runs before it was optimized, and its share of the time.
  uint64_t runs = 0;
  uint64_t microseconds = 0;
};

enum class Stability : uint8_t { Stable, Unknown, Mixed };

struct TypedName {
  std::string name;
  std::string type;
  Stability stability = Stability::Stable;
};

struct FunctionReport {
  std::string name;
  Location location;
  uint32_t end = 0;
  std::vector<TypedName> parameters;
  /// Empty if it is never called.
  std::string result;
  std::vector<TypedName> variables;
  bool isCompiled = false;
  std::string reason;
  uint32_t depth = 0;

  std::string signature() const;
};

struct LayoutReport {
  std::string name;
  bool isClass = false;
  Location location;
  std::vector<TypedName> fields;
  /// The keys of each layout that its objects can have, in order.
  std::vector<std::vector<std::string>> layouts;
};

/// A name in the source.
struct TypedSpan {
  uint32_t offset;
  uint32_t length;
  std::string type;
  Stability stability;
};

struct FileReport {
  std::unique_ptr<SourceText> text;
  bool isChecked = false;
  std::vector<FunctionReport> functions;
  std::vector<LayoutReport> layouts;
  std::vector<TypedSpan> spans;
};

struct ProfileSummary {
  /// Megamorphic accesses and operators with mixed operands, and how many a finding predicted.
  size_t unstableSites = 0;
  size_t foreseenSites = 0;
};

struct Report {
  /// Drops repeated findings, and puts the hottest first.
  void finish();
  size_t count(Severity severity) const;

  /// By real path. It also has the files that only a path mentions.
  std::map<std::string, FileReport> files;
  std::vector<Finding> findings;
  /// Files that could not be checked. Line 0 stands for the whole file.
  std::vector<Diagnostic> errors;
  /// About the check itself, such as a stale profile.
  std::vector<std::string> notices;
  std::optional<ProfileSummary> profile;
};

const char *nameOf(Verdict verdict);
const char *nameOf(Stability stability);

} // namespace kiln::lint
