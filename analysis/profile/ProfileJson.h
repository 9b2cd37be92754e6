//===- ProfileJson.h - What the readers of a profile's JSON share ---------===//
#pragma once

#include "analysis/facts/TypeSet.h"

#include <nlohmann/json.hpp>

namespace kiln {

inline constexpr const char *kDamagedProfile = "it is damaged, or not a kiln profile";

TypeSet parseTypes(const nlohmann::json &value);

/// A list that is absent is empty.
const nlohmann::json &partOf(const nlohmann::json &owner, const char *name);

} // namespace kiln
