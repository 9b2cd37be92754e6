//===- Date.h - Date objects ----------------------------------------------===//
#pragma once

#include "runtime/builtins/date/Calendar.h"
#include "runtime/core/object/Object.h"

namespace kiln {

struct Date : Object {
  KILN_CELL_KIND(Date)
  double time;
};

} // namespace kiln
