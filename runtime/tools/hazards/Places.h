//===- Places.h - Whether an expression names memory inside a cell --------===//
#pragma once

#include "runtime/tools/hazards/Evidence.h"

#include <clang/AST/Expr.h>

namespace kiln::hazards {

struct Place {
  bool isKnown() const { return isInCell || operand; }

  /// It is inside a cell if this holds.
  std::optional<Claim> isInCell;
  /// The pointer to that cell. Null if it is not at hand.
  const clang::Expr *owner = nullptr;
  /// Or it is wherever this one of the function's Call::operands points.
  std::optional<size_t> operand = std::nullopt;
};

/// Where an lvalue lies.
Place placeOf(const clang::Expr &lvalue);
/// Where a pointer, span or iterator points.
Place targetOf(const clang::Expr &view);
/// The second for a view, else the first.
Place placeOrTargetOf(const clang::Expr &expression);

/// That a function's result, or a field that is a view, may point into a cell.
Claim pointsIntoCell(const clang::ValueDecl &decl);

/// Without the casts, wrappers and offsets that leave it the same cell.
const clang::Expr &bareCell(const clang::Expr &cell);

} // namespace kiln::hazards
