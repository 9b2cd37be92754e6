//===- TypeReport.h - The inferred types of a unit, in words --------------===//
#pragma once

#include "analysis/lint/program/Program.h"
#include "analysis/lint/report/Report.h"

namespace kiln::lint {

/// Fills in the functions and layouts, but not how the functions are compiled. Gives the function
/// that each of the reports describes.
std::vector<FunctionRef> reportTypes(Program &program, uint32_t unit, FileReport &file);
/// Fills in the spans.
void reportSpans(Program &program, uint32_t unit, FileReport &file);

} // namespace kiln::lint
