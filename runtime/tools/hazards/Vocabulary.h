//===- Vocabulary.h - The runtime's types and functions, in Clang's terms -===//
#pragma once

#include <clang/AST/ExprCXX.h>

namespace kiln::hazards {

/// Whether `record` is kiln's class of that name, or derives from it. It may be null.
bool isA(const clang::CXXRecordDecl *record, llvm::StringRef name);
bool isCellPointer(clang::QualType type);
bool isValuePointer(clang::QualType type);
/// Whether it comes from a system header.
bool isLibrary(const clang::Decl &decl);
/// Whether `function` is a method of kiln's class `owner`, and its name starts with `prefix`.
bool isMethod(const clang::FunctionDecl *function, llvm::StringRef owner, llvm::StringRef prefix);
/// Empty for an operator, a constructor or an unnamed declaration.
llvm::StringRef nameOf(const clang::NamedDecl &decl);
/// The same in every unit, and distinct for overloads and instantiations.
std::string symbolOf(const clang::FunctionDecl &function);

/// The fields that lead from an object to one of its heap pointers, the library's own left out.
using FieldPath = std::vector<const clang::FieldDecl *>;
/// The heap pointers that lie within an object of this type.
std::vector<FieldPath> heapPointersIn(clang::QualType type);
/// Those that the type's standard containers and smart pointers keep in memory of their own.
std::vector<FieldPath> heapPointersBehind(clang::QualType type);

/// What a pointer, span or iterator points at; null for any other type.
clang::QualType viewedType(clang::QualType type);

/// A call, with the object of a method as the first of its operands.
struct Call {
  /// Nothing if `statement` is no call.
  static std::optional<Call> of(const clang::Stmt &statement);

  /// Null if the call is indirect or virtual.
  const clang::FunctionDecl *callee = nullptr;
  std::vector<const clang::Expr *> operands;
};

} // namespace kiln::hazards
