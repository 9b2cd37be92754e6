//===- Tracing.cpp - Find heap pointers that the collector cannot see -----===//
//
// The collector sees the native stack, the root ranges, and what is handed to a Tracer. A heap
// pointer in a container, a global or memory from `new` must reach one of the last two, and one in
// a cell must be visited from the hook that CellKinds.def gives the cell's kind.
//
//===----------------------------------------------------------------------===//

#include "runtime/tools/hazards/Tracing.h"

#include "runtime/tools/hazards/Vocabulary.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

namespace kiln::hazards {
using namespace clang;

namespace {

const std::map<StringRef, std::string> kHooksByKind = {
#define KILN_CELL(Name, trace, ...) {#Name, #trace},
#define KILN_OBJECT KILN_CELL
#include "runtime/core/value/CellKinds.def"
};

/// A local's qualified name is only its own name.
std::string identityOf(const NamedDecl &decl) {
  return decl.getParentFunctionOrMethod()
             ? decl.getLocation().printToString(decl.getASTContext().getSourceManager())
             : decl.getQualifiedNameAsString();
}

Claim isRooted(const NamedDecl &decl) { return "rooted " + identityOf(decl); }
Claim isTraced(const NamedDecl &decl) { return "traced " + identityOf(decl); }
/// Whether the hook of the cell type `cell` calls `function`, directly or not.
Claim hookReaches(const std::string &cell, const std::string &function) {
  return "hook of " + cell + " reaches " + function;
}

void forEachPart(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  if (!statement)
    return;
  visit(*statement);
  for (const Stmt *child : statement->children())
    forEachPart(child, visit);
}

/// The variables and fields that `statement` reads, also by way of locals and inline accessors.
void collectSources(const Stmt *statement, std::set<const ValueDecl *> &sources) {
  forEachPart(statement, [&](const Stmt &part) {
    const ValueDecl *decl = nullptr;
    if (const auto *member = dyn_cast<MemberExpr>(&part))
      decl = member->getMemberDecl();
    else if (const auto *reference = dyn_cast<DeclRefExpr>(&part))
      decl = reference->getDecl();
    if (const auto *binding = dyn_cast_or_null<BindingDecl>(decl)) {
      collectSources(binding->getBinding(), sources);
      decl = binding->getDecomposedDecl();
    }
    if (!decl || !sources.insert(decl).second)
      return;
    if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->isLocalVarDecl())
      collectSources(variable->getInit(), sources);
    else if (isa<CXXMethodDecl>(decl) && !isLibrary(*decl) && !decl->getAsFunction()->isOutOfLine())
      collectSources(decl->getBody(), sources);
  });
}

/// The hook of the kind that `cell` names as its kKind; empty if it has several kinds.
std::string hookOf(const CXXRecordDecl &cell) {
  for (const NamedDecl *found : cell.lookup(&cell.getASTContext().Idents.get("kKind")))
    if (const auto *kind = dyn_cast<DeclRefExpr>(cast<VarDecl>(found)->getInit()->IgnoreImpCasts()))
      if (auto hook = kHooksByKind.find(kind->getDecl()->getName()); hook != kHooksByKind.end())
        return hook->second;
  return {};
}

void noteTraced(const ValueDecl &source, const FunctionDecl &function, Evidence &evidence) {
  const auto *cell = dyn_cast<CXXRecordDecl>(source.getDeclContext());
  std::string hook = isA(cell, "Cell") ? hookOf(*cell) : "";
  if (hook.empty() || hook == nameOf(function))
    evidence.addRule(isTraced(source));
  else
    evidence.addRule(isTraced(source), {hookReaches(hook, nameOf(function).str())});
}

/// `holder` may be null.
void suspectHidden(const std::vector<FieldPath> &paths, const NamedDecl *holder,
                   const Position &position, const std::string &where, Evidence &evidence) {
  for (const FieldPath &path : paths) {
    std::vector<const NamedDecl *> chain(path.begin(), path.end());
    if (holder)
      chain.insert(chain.begin(), holder);
    std::string what = path.empty() ? "a heap pointer" : "'" + path.back()->getNameAsString() + "'";
    Suspicion suspicion{
        .position = position,
        .message =
            llvm::formatv("the collector cannot see {0} in {1} [untraced-container]", what, where),
        .excuses = evidence.excusesAt(position)};
    for (const NamedDecl *link : chain) {
      const SourceManager &sources = link->getASTContext().getSourceManager();
      llvm::append_range(suspicion.excuses,
                         evidence.excusesAt(evidence.positionOf(sources, link->getLocation())));
      suspicion.unlessAny.push_back(isRooted(*link));
    }
    if (!path.empty())
      suspicion.unlessAny.push_back(isRooted(*path.front()->getParent()));
    if (!chain.empty())
      suspicion.unlessAny.push_back(isTraced(*chain.back()));
    evidence.suspect(std::move(suspicion));
  }
}

/// What `statement` puts in memory from malloc, if anything.
QualType typeAllocatedBy(const Stmt &statement) {
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&statement))
    return allocation->getNumPlacementArgs() == 0 ? allocation->getAllocatedType() : QualType();
  if (const auto *conversion = dyn_cast<ExplicitCastExpr>(&statement)) {
    std::optional<Call> call = Call::of(*conversion->getSubExpr()->IgnoreParenCasts());
    if (call && call->callee &&
        llvm::is_contained<StringRef>({"malloc", "calloc", "realloc"}, nameOf(*call->callee)))
      return conversion->getType()->getPointeeType();
  }
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
    if (construction->getNumArgs() == 1 &&
        construction->getConstructor()->getParent()->getQualifiedNameAsString() == "std::function")
      return construction->getArg(0)->getType();
  return {};
}

/// A range that starts at a whole struct, such as `&state`, covers every instance of its type.
void noteRoots(const Expr &range, Evidence &evidence) {
  forEachPart(&range, [&](const Stmt &part) {
    const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&part);
    if (const auto *record = size ? size->getTypeOfArgument()->getAsCXXRecordDecl() : nullptr)
      evidence.addRule(isRooted(*record));
  });
  std::set<const ValueDecl *> sources;
  collectSources(&range, sources);
  // `rt.realm` in `rt.realm->values` is only the way there.
  for (const ValueDecl *source : sources)
    if (!isA(source->getType()->getAsCXXRecordDecl(), "Runtime"))
      evidence.addRule(isRooted(*source));
}

void checkCellField(const FieldDecl &field, const Position &position, Evidence &evidence) {
  const auto *cell = cast<CXXRecordDecl>(field.getParent());
  if (isA(cell, "Record") ||
      (isA(cell, "SlottedObject") && llvm::is_contained({"", "traceSlottedObject"}, hookOf(*cell))))
    return;
  if (heapPointersIn(field.getType()).empty() && !isValuePointer(field.getType()))
    return;
  evidence.suspect({.position = position,
                    .message = "the trace hook of '" + cell->getNameAsString() + "' misses '" +
                               field.getNameAsString() + "' [untraced-field]",
                    .unlessAny = {isTraced(field)},
                    .excuses = evidence.excusesAt(position)});
}

} // namespace

void checkTracing(const FunctionDecl &function, Evidence &evidence) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  auto isTracer = [](const Expr *operand) {
    QualType type = operand->getType();
    return isA((type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl(),
               "Tracer");
  };
  std::string name = nameOf(function).str();
  forEachPart(function.getBody(), [&](const Stmt &part) {
    if (QualType type = typeAllocatedBy(part); !type.isNull())
      suspectHidden(heapPointersIn(type), nullptr, evidence.positionOf(sources, part.getBeginLoc()),
                    "memory from malloc", evidence);

    // A hook also reaches the functions that it only names, such as its WeakHooks.
    if (const auto *reference = dyn_cast<DeclRefExpr>(&part);
        reference && isa<FunctionDecl>(reference->getDecl()) &&
        llvm::is_contained(llvm::make_second_range(kHooksByKind), name))
      evidence.addRule(hookReaches(name, nameOf(*reference->getDecl()).str()));

    std::optional<Call> call = Call::of(part);
    if (!call)
      return;
    if (isMethod(call->callee, "Heap", "addRootRange") ||
        isMethod(call->callee, "Heap", "addWeakList"))
      noteRoots(*call->operands.back(), evidence);
    if (llvm::none_of(call->operands, isTracer))
      return;
    std::set<const ValueDecl *> traced;
    for (const Expr *operand : call->operands)
      collectSources(operand, traced);
    for (const ValueDecl *source : traced)
      noteTraced(*source, function, evidence);
  });
}

void checkDeclaration(const DeclaratorDecl &decl, Evidence &evidence) {
  Position position =
      evidence.positionOf(decl.getASTContext().getSourceManager(), decl.getLocation());
  std::string name = "'" + decl.getNameAsString() + "'";
  suspectHidden(heapPointersBehind(decl.getType()), &decl, position, "the container " + name,
                evidence);
  if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
    bool isConstant = variable->getType().isConstant(decl.getASTContext()) &&
                      variable->hasGlobalStorage() && variable->hasConstantInitialization();
    if (variable->hasGlobalStorage() && variable->isThisDeclarationADefinition() && !isConstant)
      suspectHidden(heapPointersIn(decl.getType()), &decl, position, "the global " + name,
                    evidence);
  } else if (isA(dyn_cast<CXXRecordDecl>(decl.getDeclContext()), "Cell")) {
    checkCellField(cast<FieldDecl>(decl), position, evidence);
  }
}

} // namespace kiln::hazards
