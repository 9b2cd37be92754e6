//===- Barriers.cpp - Find stores into cells that skip the write barrier --===//
//
// A store of what may be a heap pointer is safe if, on every path through it, no collection can
// come between it and either the allocation of its cell or a barrier for that cell. A function
// that stores through a parameter hands the duty to its callers.
//
//===----------------------------------------------------------------------===//

#include "runtime/tools/hazards/Barriers.h"

#include "runtime/tools/hazards/Places.h"
#include "runtime/tools/hazards/Vocabulary.h"

#include <clang/AST/ASTContext.h>
#include <clang/Analysis/CFG.h>

namespace kiln::hazards {
using namespace clang;

namespace {

Claim mayCollect(const FunctionDecl &function) { return "collects " + symbolOf(function); }
Claim mayReturnOldCell(const FunctionDecl &function) { return "returns old " + symbolOf(function); }
Claim storesThrough(const FunctionDecl &function, size_t operand) {
  return "stores through " + std::to_string(operand) + " " + symbolOf(function);
}

bool isAllocation(const FunctionDecl *callee) {
  return isMethod(callee, "Heap", "allocate") || isMethod(callee, "Heap", "tryAllocate");
}

/// The claims of which one must hold for `call` to collect.
Claims collectionsIn(const Call &call) {
  if (!call.callee || isAllocation(call.callee) || isMethod(call.callee, "Heap", "collect"))
    return {kAlways};
  if (!isLibrary(*call.callee))
    return {mayCollect(*call.callee)};
  Claims claims;
  for (const Expr *operand : call.operands) {
    const CXXRecordDecl *record = operand->getType()->getAsCXXRecordDecl();
    if (record && (record->isGenericLambda() || nameOf(*record) == "function"))
      claims.push_back(kAlways);
    else if (record && record->isLambda())
      claims.push_back(mayCollect(*record->getLambdaCallOperator()));
  }
  return claims;
}

bool mayBeHeapPointer(const Expr &value) {
  const Expr &bare = bareCell(value);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&bare))
    return mayBeHeapPointer(*choice->getTrueExpr()) || mayBeHeapPointer(*choice->getFalseExpr());
  if (const auto *list = dyn_cast<InitListExpr>(&bare))
    return llvm::any_of(list->inits(), [](const Expr *part) { return mayBeHeapPointer(*part); });
  if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(&bare))
    return mayBeHeapPointer(*initial->getExpr());
  if (const auto *chained = dyn_cast<BinaryOperator>(&bare); chained && chained->isAssignmentOp())
    return mayBeHeapPointer(*chained->getRHS());
  if (const auto *reference = dyn_cast<DeclRefExpr>(&bare))
    if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
        variable && variable->getType().isConstQualified() && variable->hasInit() &&
        !isa<ParmVarDecl>(variable))
      return !variable->isConstexpr() && mayBeHeapPointer(*variable->getInit());
  if (std::optional<Call> call = Call::of(bare); call && call->callee) {
    if (call->callee->getOverloadedOperator() == OO_Equal)
      return mayBeHeapPointer(*call->operands[1]);
    if (isa<CXXConstructorDecl>(call->callee) && call->operands.size() == 1)
      return false;
    if (isMethod(call->callee, "Value", "") && call->callee->isStatic())
      return nameOf(*call->callee).starts_with("cellOr") || nameOf(*call->callee) == "fromBits";
  }
  return !isa<ImplicitValueInitExpr>(bare) && !bare.getType()->isNullPtrType() &&
         !bare.getType()->isArithmeticType();
}

/// The operands that a function of the standard library writes through.
std::vector<const Expr *> destinationsOf(const Call &call) {
  ArrayRef<const Expr *> operands = call.operands;
  StringRef name = nameOf(*call.callee);
  // The algorithms of std::ranges are objects.
  if (call.callee->getOverloadedOperator() == OO_Call)
    if (const auto *object = dyn_cast<DeclRefExpr>(operands[0]->IgnoreParenImpCasts())) {
      name = nameOf(*object->getDecl());
      operands = operands.drop_front();
    }
  name.consume_front("__builtin_");
  auto isAmong = [&](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, name);
  };
  if (operands.size() > 1 && isAmong({"copy", "copy_n", "copy_backward", "move", "move_backward",
                                      "reverse_copy", "uninitialized_copy"}))
    return {operands.back()};
  if (isAmong({"transform", "copy_if"}))
    return {operands[operands.size() - 2]};
  if (isAmong({"fill", "fill_n", "exchange"}) && mayBeHeapPointer(*operands.back()))
    return {operands.front()};
  if (isAmong({"memcpy", "memmove", "reverse", "rotate", "sort", "stable_sort", "remove",
               "remove_if", "push_heap", "pop_heap", "shift_left", "shift_right"}))
    return {operands.front()};
  if (isAmong({"swap", "iter_swap", "swap_ranges"}))
    return {operands.front(), operands.back()};
  return {};
}

bool holdsHeapPointers(QualType type) { return !type.isNull() && !heapPointersIn(type).empty(); }

class StoreChecker {
public:
  StoreChecker(const FunctionDecl &function, Evidence &evidence)
      : function(function), context(function.getASTContext()), evidence(evidence) {}

  void run() {
    CFG::BuildOptions options;
    options.setAllAlwaysAdd().AddInitializers = true;
    std::unique_ptr<CFG> graph = CFG::buildCFG(&function, function.getBody(), &context, options);
    if (!graph)
      llvm::report_fatal_error("no control-flow graph for " +
                               StringRef(function.getNameAsString()));
    for (const CFGBlock *block : *graph)
      for (size_t index = 0; index < block->size(); ++index)
        if (const Stmt *statement = statementAt({block, index}))
          check(*statement, {block, index});
  }

private:
  struct Point {
    const CFGBlock *block;
    size_t index;
  };
  enum class Direction { Backward, Forward };
  using Goal = llvm::function_ref<bool(const Stmt &, Point)>;

  static const Stmt *statementAt(Point point) {
    std::optional<CFGStmt> element = (*point.block)[point.index].getAs<CFGStmt>();
    return element ? element->getStmt() : nullptr;
  }

  /// Adds the claims under which some path from `start` meets a collection before it meets `goal`.
  static void walk(Point start, Direction direction, Goal goal, Claims &claims) {
    bool isForward = direction == Direction::Forward;
    std::set<const CFGBlock *> entered;
    // Each holds the first index that is left, or one past the last.
    std::vector<Point> pending = {{start.block, start.index + (isForward ? 1 : 0)}};
    while (!pending.empty()) {
      auto [block, edge] = pending.back();
      pending.pop_back();
      bool hasArrived = false;
      while (!hasArrived && edge != (isForward ? block->size() : 0)) {
        Point point{block, isForward ? edge++ : --edge};
        const Stmt *statement = statementAt(point);
        hasArrived = statement && goal(*statement, point);
        if (std::optional<Call> call =
                statement && !hasArrived ? Call::of(*statement) : std::nullopt)
          llvm::append_range(claims, collectionsIn(*call));
      }
      if (hasArrived || (isForward && block->hasNoReturnElement()))
        continue;
      if (block == &(isForward ? block->getParent()->getExit() : block->getParent()->getEntry()))
        claims.push_back(kAlways);
      for (const CFGBlock *next : isForward ? block->succs() : block->preds())
        if (next && entered.insert(next).second)
          pending.push_back({next, isForward ? 0 : next->size()});
    }
  }

  /// Adds the claims under which `cell` may have lived through a collection by `point`.
  void addAgeClaims(const Expr &cell, Point point, Claims &claims) {
    const Expr &bare = bareCell(cell);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&bare)) {
      addAgeClaims(*choice->getTrueExpr(), point, claims);
      addAgeClaims(*choice->getFalseExpr(), point, claims);
    } else if (const auto *reference = dyn_cast<DeclRefExpr>(&bare)) {
      auto isDefinition = [&](const Stmt &statement, Point where) {
        const Expr *value = valueGivenTo(*reference->getDecl(), statement);
        if (value && followed.insert(value).second) {
          addAgeClaims(*value, where, claims);
          followed.erase(value);
        }
        return value != nullptr;
      };
      walk(point, Direction::Backward, isDefinition, claims);
    } else if (!bare.getType()->isNullPtrType() &&
               !isA(bare.getType()->getAsCXXRecordDecl(), "Thrown")) {
      std::optional<Call> call = Call::of(bare);
      if (!call || !call->callee || isLibrary(*call->callee))
        claims.push_back(kAlways);
      else if (!isAllocation(call->callee))
        claims.push_back(mayReturnOldCell(*call->callee));
    }
  }

  static const Expr *valueGivenTo(const ValueDecl &variable, const Stmt &statement) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&statement))
      return llvm::is_contained(declaration->decls(), &variable) ? cast<VarDecl>(variable).getInit()
                                                                 : nullptr;
    const auto *assignment = dyn_cast<BinaryOperator>(&statement);
    if (!assignment || assignment->getOpcode() != BO_Assign)
      return nullptr;
    const auto *target = dyn_cast<DeclRefExpr>(assignment->getLHS());
    return target && target->getDecl() == &variable ? assignment->getRHS() : nullptr;
  }

  bool isBarrier(const Stmt &statement, StringRef name, const Place &place) const {
    std::optional<Call> call = Call::of(statement);
    if (!call || !call->callee ||
        !(isMethod(call->callee, "Heap", name) || nameOf(*call->callee) == "noteBulkStore"))
      return false;
    if (!place.owner)
      return true;
    // Profile tells an implicit `this` from a written one.
    if (isa<CXXThisExpr>(bareCell(*place.owner)))
      return isa<CXXThisExpr>(bareCell(*call->operands[1]));
    llvm::FoldingSetNodeID stored;
    llvm::FoldingSetNodeID named;
    bareCell(*place.owner).Profile(stored, context, /*Canonical=*/true);
    bareCell(*call->operands[1]).Profile(named, context, /*Canonical=*/true);
    return stored == named;
  }

  /// `happens` says whether there is a store at all.
  void checkStore(const Place &place, const Stmt &store, Point point, const Claim &happens) {
    if (!place.isKnown())
      return;
    Claims after;
    walk(
        point, Direction::Forward,
        [&](const Stmt &statement, Point) {
          return isBarrier(statement, "writeBarrier", place) ||
                 isBarrier(statement, "needsBarrier", place);
        },
        after);
    Claims before;
    walk(
        point, Direction::Backward,
        [&](const Stmt &statement, Point) {
          return isBarrier(statement, "writeBarrierAll", place);
        },
        before);
    Claims age;
    if (place.owner)
      addAgeClaims(*place.owner, point, age);
    else
      age = {kAlways};

    Claims conditions = {happens, evidence.anyOf(after), evidence.anyOf(before),
                         evidence.anyOf(age), place.isInCell.value_or(kAlways)};
    Position position = evidence.positionOf(context.getSourceManager(), store.getBeginLoc());
    std::vector<Position> excuses = evidence.excusesAt(position);
    if (place.operand && excuses.empty())
      evidence.addRule(storesThrough(function, *place.operand), conditions);
    else
      evidence.suspect({.position = position,
                        .message = "a store into a cell has no barrier [missing-barrier]",
                        .ifAll = conditions,
                        .excuses = excuses});
  }

  void noteAlias(const ValueDecl &alias, const Expr &value) {
    QualType type =
        alias.getAsFunction() ? alias.getAsFunction()->getReturnType() : alias.getType();
    if (!type->isReferenceType() && (viewedType(type).isNull() || isCellPointer(type)))
      return;
    if (Place place = type->isReferenceType() ? placeOf(value) : targetOf(value); place.isInCell)
      evidence.addRule(pointsIntoCell(alias), {*place.isInCell});
  }

  void checkAssignment(const Expr &target, const Expr &value, const Stmt &store, Point point) {
    if (const auto *member = dyn_cast<MemberExpr>(&target))
      noteAlias(*member->getMemberDecl(), value);
    if (holdsHeapPointers(target.getType()) && mayBeHeapPointer(value))
      checkStore(placeOf(target), store, point, kAlways);
  }

  void checkCall(const Call &call, const Stmt &statement, Point point) {
    for (const Claim &claim : collectionsIn(call))
      evidence.addRule(mayCollect(function), {claim});
    if (!call.callee || isMethod(call.callee, "Heap", ""))
      return;
    if (call.callee->getOverloadedOperator() == OO_Equal)
      return checkAssignment(*call.operands[0], *call.operands[1], statement, point);

    auto checkOperand = [&](const Expr &operand, const Claim &happens) {
      const Expr &typed = *operand.IgnoreParenImpCasts();
      QualType viewed = viewedType(typed.getType());
      if (operand.isGLValue() && holdsHeapPointers(operand.getType()))
        checkStore(placeOf(operand), statement, point, happens);
      else if (typed.getType()->isArrayType() ? holdsHeapPointers(typed.getType())
                                              : holdsHeapPointers(viewed))
        checkStore(targetOf(operand), statement, point, happens);
    };
    if (isLibrary(*call.callee)) {
      for (const Expr *destination : destinationsOf(call))
        checkOperand(*destination, kAlways);
    } else {
      for (auto [index, operand] : llvm::enumerate(call.operands))
        checkOperand(*operand, storesThrough(*call.callee, index));
    }
  }

  void check(const Stmt &statement, Point point) {
    if (std::optional<Call> call = Call::of(statement)) {
      checkCall(*call, statement, point);
    } else if (const auto *assignment = dyn_cast<BinaryOperator>(&statement)) {
      if (assignment->getOpcode() == BO_Assign)
        checkAssignment(*assignment->getLHS(), *assignment->getRHS(), statement, point);
    } else if (const auto *list = dyn_cast<InitListExpr>(&statement)) {
      const CXXRecordDecl *record = list->getType()->getAsCXXRecordDecl();
      if (record && !list->isTransparent())
        for (auto [field, value] :
             llvm::zip(record->fields(), list->inits().drop_front(record->getNumBases())))
          noteAlias(*field, *value);
    } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement); exit && exit->getRetValue()) {
      noteAlias(function, *exit->getRetValue());
      Claims age;
      addAgeClaims(*exit->getRetValue(), point, age);
      evidence.addRule(mayReturnOldCell(function), {evidence.anyOf(age)});
    }
  }

  const FunctionDecl &function;
  ASTContext &context;
  Evidence &evidence;
  /// The definitions that addAgeClaims is inside of, since they may be circular.
  std::set<const Expr *> followed;
};

} // namespace

void checkBarriers(const FunctionDecl &function, Evidence &evidence) {
  StoreChecker(function, evidence).run();
}

} // namespace kiln::hazards
