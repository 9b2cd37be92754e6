//===- TypeOfNames.h - What `typeof` gives --------------------------------===//
#pragma once

#include <string_view>

namespace kiln {

/// By TypeName.
inline constexpr std::string_view kTypeOfNames[] = {"undefined", "object", "boolean", "number",
                                                    "string",    "symbol", "bigint",  "function"};

} // namespace kiln
