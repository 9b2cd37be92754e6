//===- Evidence.h - What all the units together say of each hazard --------===//
//
// Whether a store is safe may depend on a function in another unit. So each unit only adds rules
// of the form "this claim holds if all of those do", and they are solved at the end.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <clang/Basic/SourceManager.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kiln::hazards {

/// Any text that names one statement about the program, such as "collects _ZN4kiln5Array4grow".
using Claim = std::string;
using Claims = std::vector<Claim>;
inline const Claim kAlways = "always";

struct Position {
  auto operator<=>(const Position &) const = default;

  std::string file;
  unsigned line = 0;
};

struct Suspicion {
  Position position;
  std::string message;
  /// It is a hazard if all of these hold,
  Claims ifAll;
  /// and none of these.
  Claims unlessAny;
  /// The `gc-safe:` comments that would excuse it.
  std::vector<Position> excuses;
};

class Evidence {
public:
  void addRule(const Claim &conclusion, Claims premises = {});
  /// A new claim that holds if one of `claims` does.
  Claim anyOf(const Claims &claims);
  void suspect(Suspicion suspicion) { suspicions.push_back(std::move(suspicion)); }
  /// False if another unit has already dealt with `subject`.
  bool isNew(const std::string &subject) { return subjects.insert(subject).second; }

  /// Also notes the `gc-safe:` comments of the file, so that an idle one is reported.
  Position positionOf(const clang::SourceManager &sources, clang::SourceLocation location);
  /// The `gc-safe:` comment on that line or in the comment above it, if there is one.
  std::vector<Position> excusesAt(const Position &position) const;

  /// Prints the hazards, and returns how many there are.
  size_t report() const;

private:
  std::set<Claim> solve() const;

  std::multimap<Claim, Claims> rules;
  std::vector<Suspicion> suspicions;
  std::set<std::string> subjects;
  /// From a line of code to the comment that excuses it.
  std::map<Position, Position> excuses;
};

} // namespace kiln::hazards
