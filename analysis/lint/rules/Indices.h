//===- Indices.h - Loop counters, and the lengths of arrays ---------------===//
#pragma once

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {

/// `scale * term + offset`. The term is null for a constant.
struct Linear {
  const Tree *term = nullptr;
  double scale = 1;
  double offset = 0;
};

/// Looks through variables that never change.
Linear linearOf(const Tree &expression);

/// A variable that a loop changes in one place, by a constant.
struct Counter {
  const Tree *loop;
  double step;
  /// Null if it is not known.
  const Tree *start = nullptr;
  const Tree *limit = nullptr;
  /// From the limit to the last value that passes the test: -1 for `i < limit`.
  double slack = 0;
};

/// For a use of the variable that comes before its change.
std::optional<Counter> counterOf(const Tree &identifier);

/// The length that the array is made with, if that is a constant.
std::optional<double> initialLength(Checker &checker, const AbstractObject &array);
/// The greatest length that the array can have when `order` is first reached. Infinite if unknown.
double greatestLength(Checker &checker, const AbstractObject &array, uint32_t order = UINT32_MAX);

/// Whether both are the same variable, or the same chain of members.
bool isSameReference(const Tree &a, const Tree &b);

} // namespace kiln::lint
