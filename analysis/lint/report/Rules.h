//===- Rules.h - The names of the rules, and their severities -------------===//
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln::lint {

enum class Rule : uint8_t {
#define KILN_RULE(Name, ...) Name,
#include "analysis/lint/report/Rules.def"
};

struct RuleInfo {
  std::string_view name;
  std::string_view summary;
};

inline constexpr std::array kRules = {
#define KILN_RULE(Name, name, summary) RuleInfo{name, summary},
#include "analysis/lint/report/Rules.def"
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
inline constexpr Severities kAllWarnings = {
#define KILN_RULE(...) Severity::Warning,
#include "analysis/lint/report/Rules.def"
};

/// The rule's page of the docs, in Markdown.
std::string_view explanationOf(Rule rule);

} // namespace kiln::lint
