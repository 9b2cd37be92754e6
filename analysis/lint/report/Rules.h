//===- Rules.h - The names of the rules, and their severities -------------===//
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln::lint {

// clang-format off
#define KILN_LINT_RULES(X)                                                                         \
  X(TypeChange, "type-change", "A variable or field changes to an unrelated type")                 \
  X(ShapeDivergence, "shape-divergence", "Objects of one kind are built with different layouts")   \
  X(LateProperty, "late-property", "A property is added to an object that is already in use")      \
  X(DeleteProperty, "delete-property", "A field is deleted from an object")                        \
  X(PolymorphicOperator, "polymorphic-operator", "An operator sees operands of unrelated types")   \
  X(MegamorphicAccess, "megamorphic-access", "A property access sees more than four shapes")       \
  X(HoleyArray, "holey-array", "An array gets holes")                                              \
  X(SparseArray, "sparse-array", "An array is written far beyond its length")                      \
  X(ElementKindChange, "element-kind-change", "An array of numbers is given another kind of value")\
  X(OutOfBoundsRead, "out-of-bounds-read", "An element is read outside its array")                 \
  X(ArrayLike, "array-like", "An object that is not an array is used as one")                      \
  X(DynamicScope, "dynamic-scope", "eval or with hides which variable a name refers to")           \
  X(ClosurePerInstance, "closure-per-instance", "Each instance gets its own copy of a method")     \
  X(AllocationInLoop, "allocation-in-loop", "A hot loop makes the same object on every pass")      \
  X(Deopt, "deopt", "Optimized code was abandoned here in a profiled run")
// clang-format on

enum class Rule : uint8_t {
#define KILN_RULE(Name, ...) Name,
  KILN_LINT_RULES(KILN_RULE)
#undef KILN_RULE
};

struct RuleInfo {
  std::string_view name;
  std::string_view summary;
};

inline constexpr std::array kRules = {
#define KILN_RULE(Name, name, summary) RuleInfo{name, summary},
    KILN_LINT_RULES(KILN_RULE)
#undef KILN_RULE
};

enum class Severity : uint8_t { Off, Note, Warning, Error };
inline constexpr std::array<std::string_view, 4> kSeverityNames = {"off", "note", "warning",
                                                                   "error"};

constexpr std::string_view nameOf(Rule rule) { return kRules[static_cast<size_t>(rule)].name; }
constexpr std::string_view nameOf(Severity severity) {
  return kSeverityNames[static_cast<size_t>(severity)];
}

constexpr std::optional<Rule> ruleNamed(std::string_view name) {
  for (size_t i = 0; i < kRules.size(); ++i)
    if (kRules[i].name == name)
      return static_cast<Rule>(i);
  return std::nullopt;
}

/// By Rule.
using Severities = std::array<Severity, kRules.size()>;

/// The rule's page of the docs, in Markdown.
std::string_view explanationOf(Rule rule);

} // namespace kiln::lint
