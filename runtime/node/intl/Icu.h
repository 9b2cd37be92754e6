//===- Icu.h - What the bindings of Intl share ----------------------------===//
//
// What ICU opens is never closed. The scripts open each combination of options once, and
// know it by its place in a list.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/text/Text.h"
#include "runtime/node/bindings/Binding.h"

#include <unicode/utypes.h>

namespace kiln {

/// Also gives ICU its data. Every script of Intl loads this binding before its own.
void defineLocaleBinding(Runtime &rt, Object *exports);

/// ICU's name of the locale with this BCP 47 tag.
std::string localeIdOf(const std::string &tag);

/// A RangeError if it is a failure.
Result<void> checkIcu(Runtime &rt, UErrorCode status);

inline std::vector<void *> &openServices() {
  static auto *services = new std::vector<void *>;
  return *services;
}

/// `open` takes a status, and gives a new service.
template <typename Open> Result<int32_t> openService(Runtime &rt, Open open) {
  UErrorCode status = U_ZERO_ERROR;
  void *service = open(&status);
  TRY(checkIcu(rt, status));
  openServices().push_back(service);
  return static_cast<int32_t>(openServices().size() - 1);
}

template <typename Service> Service *serviceAt(size_t index) {
  return static_cast<Service *>(openServices()[index]);
}

/// `write` takes a buffer, its capacity and a status, and gives the length, as ICU's functions do.
template <typename Write> Result<String *> textFromIcu(Runtime &rt, Write write) {
  std::u16string text(64, 0);
  UErrorCode status;
  do {
    status = U_ZERO_ERROR;
    text.resize(std::max(write(text.data(), static_cast<int32_t>(text.size()), &status), 0));
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  TRY(checkIcu(rt, status));
  return String::fromUtf16(rt, text);
}

} // namespace kiln
