//===- Vocabulary.cpp - Recognize cells, values, containers and calls -----===//

#include "runtime/tools/hazards/Vocabulary.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>

namespace kiln::hazards {
using namespace clang;

namespace {

/// The type arguments of a library template; nothing for any other type.
std::vector<QualType> libraryArgumentsOf(QualType type) {
  const auto *record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !isLibrary(*record))
    return {};
  std::vector<QualType> types;
  for (const TemplateArgument &argument : record->getTemplateArgs().asArray())
    for (const TemplateArgument &one :
         argument.getKind() == TemplateArgument::Pack ? argument.getPackAsArray() : argument)
      if (one.getKind() == TemplateArgument::Type)
        types.push_back(one.getAsType());
  return types;
}

bool isLibraryClass(QualType type, std::initializer_list<StringRef> names) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && isLibrary(*record) && llvm::is_contained(names, nameOf(*record));
}

/// What the library types that hold their contents in place hold. Their fields are often raw bytes.
std::vector<QualType> contentsInPlace(QualType type) {
  if (const ArrayType *array = type->getAsArrayTypeUnsafe())
    return {array->getElementType()};
  if (isLibraryClass(type, {"array", "atomic", "optional", "pair", "tuple", "variant"}))
    return libraryArgumentsOf(type);
  return {};
}

std::vector<QualType> contentsElsewhere(QualType type) {
  std::vector<QualType> arguments = libraryArgumentsOf(type);
  if (isLibraryClass(type, {"unique_ptr", "shared_ptr", "queue", "stack", "priority_queue"}))
    return {arguments.front()};
  if (!arguments.empty() && isLibraryClass(arguments.back(), {"allocator"}))
    return libraryArgumentsOf(arguments.back());
  return {};
}

} // namespace

bool isA(const CXXRecordDecl *record, StringRef name) {
  if (!record || isLibrary(*record))
    return false;
  if (nameOf(*record) == name && record->getQualifiedNameAsString() == "kiln::" + name.str())
    return true;
  return record->hasDefinition() && llvm::any_of(record->bases(), [&](const auto &base) {
           return isA(base.getType()->getAsCXXRecordDecl(), name);
         });
}

bool isCellPointer(QualType type) {
  return type->isPointerType() && isA(type->getPointeeCXXRecordDecl(), "Cell");
}

bool isValuePointer(QualType type) {
  return type->isPointerType() && isA(type->getPointeeCXXRecordDecl(), "Value");
}

bool isLibrary(const Decl &decl) {
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  return (function && function->getBuiltinID() != 0) ||
         decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

bool isMethod(const FunctionDecl *function, StringRef owner, StringRef prefix) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
  return method && nameOf(*method).starts_with(prefix) && isA(method->getParent(), owner);
}

StringRef nameOf(const NamedDecl &decl) { return decl.getIdentifier() ? decl.getName() : ""; }

std::string symbolOf(const FunctionDecl &function) {
  std::string symbol = ASTNameGenerator(function.getASTContext()).getName(&function);
  if (function.isExternallyVisible())
    return symbol;
  const SourceManager &sources = function.getASTContext().getSourceManager();
  return symbol + " " + function.getFirstDecl()->getLocation().printToString(sources);
}

std::vector<FieldPath> heapPointersIn(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (isCellPointer(type) || isA(record, "Value") || isA(record, "PropertyKey"))
    return {FieldPath()};
  std::vector<FieldPath> paths;
  for (QualType content : contentsInPlace(type))
    llvm::append_range(paths, heapPointersIn(content));
  if (!record || !record->hasDefinition() || isLibrary(*record))
    return paths;
  for (const CXXBaseSpecifier &base : record->bases())
    llvm::append_range(paths, heapPointersIn(base.getType()));
  for (const FieldDecl *field : record->fields())
    for (FieldPath &path : heapPointersIn(field->getType())) {
      path.insert(path.begin(), field);
      paths.push_back(std::move(path));
    }
  return paths;
}

std::vector<FieldPath> heapPointersBehind(QualType type) {
  std::vector<FieldPath> paths;
  for (QualType content : contentsInPlace(type))
    llvm::append_range(paths, heapPointersBehind(content));
  for (QualType content : contentsElsewhere(type)) {
    llvm::append_range(paths, heapPointersIn(content));
    llvm::append_range(paths, heapPointersBehind(content));
  }
  return paths;
}

QualType viewedType(QualType type) {
  if (type->isPointerType())
    return type->getPointeeType();
  if (isLibraryClass(type, {"span"}))
    return libraryArgumentsOf(type).front();
  if (isLibraryClass(type, {"__normal_iterator", "reverse_iterator"}))
    return viewedType(libraryArgumentsOf(type).front());
  return {};
}

std::optional<Call> Call::of(const Stmt &statement) {
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
    Call call{construction->getConstructor(), {construction}};
    llvm::append_range(call.operands, construction->arguments());
    return call;
  }
  const auto *expression = dyn_cast<CallExpr>(&statement);
  if (!expression)
    return std::nullopt;
  Call call{expression->getDirectCallee(), {}};
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.callee);
      method && method->isVirtual())
    call.callee = nullptr;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(expression))
    call.operands.push_back(member->getImplicitObjectArgument());
  llvm::append_range(call.operands, expression->arguments());
  return call;
}

} // namespace kiln::hazards
