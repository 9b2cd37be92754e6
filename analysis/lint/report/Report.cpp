//===- Report.cpp - What a check found, apart from any format -------------===//

#include "analysis/lint/report/Report.h"

#include <algorithm>
#include <set>

namespace kiln::lint {

std::string FunctionReport::signature() const {
  std::string text = "(";
  for (const TypedName &parameter : parameters)
    text += (text.size() > 1 ? ", " : "") + parameter.name +
            (parameter.type.empty() ? "" : ": " + parameter.type);
  return text + ")" + (result.empty() ? "" : ": " + result);
}

void Report::finish() {
  std::ranges::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(b.microseconds, b.runs, b.depth, a.location.file->path, a.location.offset) <
           std::tie(a.microseconds, a.runs, a.depth, b.location.file->path, b.location.offset);
  });
  // Several entry files may share a module.
  std::set<std::tuple<const SourceText *, uint32_t, Rule>> seen;
  std::erase_if(findings, [&](const Finding &finding) {
    return !seen.emplace(finding.location.file, finding.location.offset, finding.rule).second;
  });
  std::set<std::string> texts;
  std::erase_if(errors, [&](const Diagnostic &error) {
    return !texts.insert(formatDiagnostic(error)).second;
  });
  std::erase_if(notices, [&](const std::string &notice) { return !texts.insert(notice).second; });
}

size_t Report::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity) +
         (severity == Severity::Error ? errors.size() : 0);
}

const char *nameOf(Verdict verdict) {
  constexpr const char *kNames[] = {"", "not-run", "unconfirmed", "confirmed", "observed"};
  return kNames[static_cast<size_t>(verdict)];
}

const char *nameOf(Stability stability) {
  constexpr const char *kNames[] = {"stable", "unknown", "mixed"};
  return kNames[static_cast<size_t>(stability)];
}

} // namespace kiln::lint
