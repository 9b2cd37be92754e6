//===- Checker.h - What the rules share -----------------------------------===//
//
// A rule speaks only of what inference knows for sure. With a profile, it also says
// whether the run bore it out.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/lint/program/Program.h"
#include "analysis/lint/report/Report.h"
#include "analysis/profile/SavedProfile.h"

namespace kiln::lint {

/// What an inline cache holds.
inline constexpr size_t kMaxCachedShapes = 4;

/// A finding, in the terms of one program.
struct Draft {
  Rule rule;
  Place place;
  std::string message;
  std::string fix;
  std::vector<std::pair<Place, std::string>> path;
  /// All the instructions that it slows, and the hottest of them.
  std::set<Place> slowed;
  std::optional<Op> hottest;
  uint32_t depth = 0;
  bool isConfirmed = false;
  bool isOnlyObserved = false;
};

struct Store {
  Op op;
  /// The definite ones, but for null and undefined.
  TypeSet types;
};

class Checker {
public:
  explicit Checker(Program &program);

  /// The caller fills in the rest.
  Draft &report(Rule rule, Place place, std::string message, std::string fix);
  /// Also notes how the instruction is reached.
  Draft &report(Rule rule, Op cause, std::string message, std::string fix);
  /// Puts the hottest of the instructions on the path.
  void addSlowed(Draft &draft, std::span<const Op> ops, const std::string &note);
  /// True only the first time for a rule and a place.
  bool isNew(Rule rule, Place place) { return reported.emplace(rule, place).second; }
  bool isChecked(Op op) const { return checkedUnits.contains(op.variant->plan.function.unit); }
  /// Those that load a key, or an element if that is kNone.
  std::vector<Op> readsOf(std::span<const ObjectId> objects, Key key) const;
  std::span<const Store> storesOf(ObjectId object, Key key) const;

  // From the profile
  const FunctionProfile *profileOf(FunctionRef function) const;
  std::span<const SiteProfile> sitesAt(Place place) const;
  uint64_t runsOf(Place place) const;
  /// Empty if it did not run.
  const SiteProfile &observed(Op op);

  Program &program;
  inference::Heap &heap;
  std::set<uint32_t> checkedUnits;
  const SavedProfile *profile = nullptr;
  /// By unit and function.
  std::map<uint32_t, std::vector<const FunctionProfile *>> functionProfiles;
  /// By object and key, in the order in which they were met.
  std::map<std::pair<ObjectId, Key>, std::vector<Store>> stores;
  std::deque<Draft> drafts;
  /// What a finding has shown to hold mixed types, so that its uses are not reported again.
  std::map<const syntax::Variable *, Draft *> mixedVariables;
  std::map<std::pair<ObjectId, Key>, Draft *> mixedCells;

private:
  std::set<std::pair<Rule, Place>> reported;
};

/// Objects mixed with primitives mostly show that inference has merged unrelated values.
inline bool isDoubtful(TypeSet types) {
  return types.maybe(types::AnyObject) && inference::mixesFamilies(types);
}

/// In backquotes, or `fallback` if it is empty.
std::string quotedOr(std::string_view name, std::string_view fallback = "this");

#define KILN_NODE_CHECK(check, ...) void check(Checker &checker, const Tree &tree);
#include "analysis/lint/report/Rules.def"

// TypeChanges.cpp
/// Stores of one family go first, since a store of several may only pass their mix on.
void checkStoredTypes(Checker &checker, bool ofSeveralFamilies);
void checkVariableTypes(Checker &checker, const UnitTree &unit);
// Causes.cpp
/// The finding that explains why the expression has mixed types, or null.
Draft *causeOfMix(Checker &checker, const Tree &expression);
// Shapes.cpp
void checkAddedProperties(Checker &checker);
// Accesses.cpp
void checkAccessedShapes(Checker &checker);
// Allocations.cpp
void checkAllocations(Checker &checker, std::span<const UnitTree *const> units);
// Observations.cpp
void addObservations(Checker &checker, ProfileSummary &summary);

} // namespace kiln::lint
