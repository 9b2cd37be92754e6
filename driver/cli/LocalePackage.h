//===- LocalePackage.h - Cuts what a program needs out of ICU's data ------===//
#pragma once

#include <span>
#include <string>

namespace kiln {

/// A package in ICU's format, for these `parts` of runtime/node/Parts.def. Empty if none needs one.
/// `languages` are separated by spaces; English is always added, and each brings its regions.
std::string packLocaleData(std::span<const std::string_view> parts, std::string_view languages);

} // namespace kiln
