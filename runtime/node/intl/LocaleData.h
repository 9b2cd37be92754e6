//===- LocaleData.h - Where ICU's data for Intl comes from ----------------===//
#pragma once

#include <functional>
#include <string>

namespace kiln {

/// For `kiln run`. An executable has its data embedded. `pack` gives a package in ICU's format, and
/// is called when the program first needs it.
void provideLocaleData(std::function<std::string()> pack);

} // namespace kiln
