//===- CaseMapping.h - Unicode's full upper and lower case ----------------===//
#pragma once

#include <string>
#include <string_view>

namespace kiln {

std::u16string toUpperCase(std::u16string_view text);
std::u16string toLowerCase(std::u16string_view text);

} // namespace kiln
