//===- Merging.h - Joins what two runs saw of one function ----------------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln {

/// Afterwards `into` covers the calls of both.
void mergeVariants(Variant &into, Variant other);

/// Leaves out the repeats among the site's cases and targets, and any list that is too long.
void simplifySite(SiteFacts &site);

} // namespace kiln
