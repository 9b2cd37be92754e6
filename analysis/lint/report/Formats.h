//===- Formats.h - A report as text, JSON, SARIF or a page ----------------===//
#pragma once

#include "analysis/lint/report/Report.h"

namespace kiln::lint {

std::string formatText(const Report &report, bool isColoured);
std::string formatJson(const Report &report);
std::string formatSarif(const Report &report);
std::string formatHtml(const Report &report);

/// With what could steer a terminal, or reorder its text, spelled out.
std::string printableText(std::string_view text);

} // namespace kiln::lint
