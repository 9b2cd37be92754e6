//===- Places.cpp - Follow references, pointers and spans to their cell ---===//

#include "runtime/tools/hazards/Places.h"

#include "runtime/tools/hazards/Vocabulary.h"

namespace kiln::hazards {
using namespace clang;

namespace {

const Expr &withoutWrapping(const Expr &expression) {
  const Expr *inner = expression.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(inner))
    return withoutWrapping(*full->getSubExpr());
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(inner))
    return withoutWrapping(*temporary->getSubExpr());
  if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(inner))
    return withoutWrapping(*temporary->getSubExpr());
  return *inner;
}

Place operandPlace(const ParmVarDecl &parameter) {
  const auto *method = dyn_cast<CXXMethodDecl>(parameter.getDeclContext());
  return {.operand = parameter.getFunctionScopeIndex() + (method && method->isInstance() ? 1 : 0)};
}

Place resultOf(const Call &call) {
  if (!call.callee)
    return {};
  if (isLibrary(*call.callee)) {
    size_t first = isa<CXXConstructorDecl>(call.callee) ? 1 : 0;
    return first < call.operands.size() ? placeOrTargetOf(*call.operands[first]) : Place();
  }
  auto owner = llvm::find_if(call.operands,
                             [](const Expr *operand) { return isCellPointer(operand->getType()); });
  return {pointsIntoCell(*call.callee), owner == call.operands.end() ? nullptr : *owner};
}

/// The cases that references and views have in common. `follow` is placeOf or targetOf.
Place followAlias(const Expr &alias, Place (&follow)(const Expr &)) {
  if (const auto *conversion = dyn_cast<CastExpr>(&alias))
    return follow(*conversion->getSubExpr());
  if (const auto *choice = dyn_cast<ConditionalOperator>(&alias)) {
    Place first = follow(*choice->getTrueExpr());
    return first.isKnown() ? first : follow(*choice->getFalseExpr());
  }
  if (const auto *reference = dyn_cast<DeclRefExpr>(&alias)) {
    if (const auto *parameter = dyn_cast<ParmVarDecl>(reference->getDecl()))
      return reference->refersToEnclosingVariableOrCapture() ? Place() : operandPlace(*parameter);
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    return variable && variable->hasInit() ? follow(*variable->getInit()) : Place();
  }
  std::optional<Call> call = Call::of(alias);
  return call ? resultOf(*call) : Place();
}

} // namespace

Place placeOf(const Expr &lvalue) {
  const Expr &bare = withoutWrapping(lvalue);
  if (!bare.isGLValue())
    return {};
  if (const auto *member = dyn_cast<MemberExpr>(&bare)) {
    if (member->getMemberDecl()->getType()->isReferenceType())
      return {pointsIntoCell(*member->getMemberDecl())};
    return member->isArrow() ? targetOf(*member->getBase()) : placeOf(*member->getBase());
  }
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&bare))
    return targetOf(*element->getBase());
  if (const auto *unary = dyn_cast<UnaryOperator>(&bare); unary && unary->getOpcode() == UO_Deref)
    return targetOf(*unary->getSubExpr());
  if (const auto *reference = dyn_cast<DeclRefExpr>(&bare)) {
    if (const auto *binding = dyn_cast<BindingDecl>(reference->getDecl()))
      return placeOf(*binding->getBinding());
    if (!reference->getDecl()->getType()->isReferenceType())
      return {};
  }
  Place place = followAlias(bare, placeOf);
  return isA(bare.getType()->getAsCXXRecordDecl(), "Cell") && !place.owner ? Place{kAlways} : place;
}

Place targetOf(const Expr &view) {
  const Expr &bare = withoutWrapping(view);
  if (isCellPointer(bare.getType()))
    return {kAlways, &bare};
  if (bare.getType()->isArrayType())
    return placeOf(bare);
  if (isa<CXXThisExpr>(bare))
    return {.operand = 0};
  if (const auto *unary = dyn_cast<UnaryOperator>(&bare))
    return unary->getOpcode() == UO_AddrOf   ? placeOf(*unary->getSubExpr())
           : unary->isIncrementDecrementOp() ? targetOf(*unary->getSubExpr())
                                             : Place();
  if (const auto *sum = dyn_cast<BinaryOperator>(&bare))
    return targetOf(*(sum->getLHS()->getType()->isIntegerType() ? sum->getRHS() : sum->getLHS()));
  if (const auto *list = dyn_cast<InitListExpr>(&bare))
    return list->getNumInits() > 0 ? targetOf(*list->getInit(0)) : Place();
  if (const auto *member = dyn_cast<MemberExpr>(&bare)) {
    // A cell's pointer to values, such as an array's elements, counts as part of the cell.
    if (Place holder = placeOf(*member); holder.owner && isValuePointer(member->getType()))
      return holder;
    return {pointsIntoCell(*member->getMemberDecl())};
  }
  return followAlias(bare, targetOf);
}

Place placeOrTargetOf(const Expr &expression) {
  return viewedType(expression.getType()).isNull() ? placeOf(expression) : targetOf(expression);
}

Claim pointsIntoCell(const ValueDecl &decl) {
  const FunctionDecl *function = decl.getAsFunction();
  return "points into a cell " + (function ? symbolOf(*function) : decl.getQualifiedNameAsString());
}

const Expr &bareCell(const Expr &cell) {
  const Expr &bare = withoutWrapping(*cell.IgnoreParenCasts());
  if (isa<CastExpr>(bare))
    return bareCell(bare);
  if (const auto *sum = dyn_cast<BinaryOperator>(&bare); sum && sum->isAdditiveOp())
    return bareCell(*sum->getLHS());
  if (const auto *tried = dyn_cast<StmtExpr>(&bare))
    return bareCell(*cast<Expr>(tried->getSubStmt()->body_back()));
  if (const auto *placed = dyn_cast<CXXNewExpr>(&bare);
      placed && placed->getNumPlacementArgs() == 1)
    return bareCell(*placed->getPlacementArg(0));
  std::optional<Call> call = Call::of(bare);
  if (!call || !call->callee)
    return bare;
  if (isa<CXXConstructorDecl>(call->callee) && call->operands.size() == 2)
    return bareCell(*call->operands[1]);
  if (isMethod(call->callee, "Cell", "as") || isMethod(call->callee, "Value", "as") ||
      isMethod(call->callee, "Result", "value") || nameOf(*call->callee) == "memset")
    return bareCell(*call->operands[0]);
  return bare;
}

} // namespace kiln::hazards
