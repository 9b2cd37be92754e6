//===- ScanBuiltins.cpp - List the builtins that a C++ file declares ------===//
//
// Usage: kiln-scan-builtins SOURCE OUTPUT [COMPILER-FLAG...]
//
// Parses SOURCE with function bodies skipped, and checks each annotation of
// runtime/builtins/Annotations.h against the signature that it precedes.
//
//===----------------------------------------------------------------------===//

#include "runtime/tools/Declaration.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/Tooling.h>

namespace kiln::generator {
namespace {

using llvm::StringRef;
using Problem = std::optional<std::string>;

constexpr StringRef kPrefix = "kiln|";

/// What a return type tells of the result, or nothing if a builtin cannot return it.
std::optional<std::string> resultOf(StringRef type) {
  if (type.consume_front("Result<"))
    type.consume_back(">");
  if (type == "void")
    return "Undefined";
  if (type == "bool")
    return "Boolean";
  if (type == "int")
    return "Integer";
  if (type == "double")
    return "Number";
  if (type == "String *")
    return "String";
  if (type == "Symbol *")
    return "Symbol";
  if (type == "Value" || type.ends_with("*"))
    return "Unknown";
  return std::nullopt;
}

/// Spares most files of the runtime a parse.
bool mayDeclareBuiltins(StringRef source) {
  constexpr StringRef kMacros[] = {"KILN_METHOD",       "KILN_GETTER", "KILN_SETTER",
                                   "KILN_CONSTRUCTOR",  "KILN_SET_UP", "KILN_TO_STRING_TAG",
                                   "KILN_ITERATOR_NEXT"};
  return llvm::any_of(kMacros, [&](StringRef macro) { return source.contains(macro); });
}

class Scanner : public clang::ASTConsumer {
public:
  explicit Scanner(std::vector<Declaration> &found) : found(found) {}

  void HandleTranslationUnit(clang::ASTContext &unit) override {
    context = &unit;
    scan(*unit.getTranslationUnitDecl());
  }

private:
  void scan(const clang::DeclContext &scope) {
    const clang::SourceManager &sources = context->getSourceManager();
    for (const clang::Decl *decl : scope.decls()) {
      if (!sources.isInMainFile(decl->getLocation()))
        continue;
      if (isa<clang::NamespaceDecl, clang::RecordDecl, clang::LinkageSpecDecl>(decl))
        scan(*cast<clang::DeclContext>(decl));
      if (const auto *generic = dyn_cast<clang::FunctionTemplateDecl>(decl))
        decl = generic->getTemplatedDecl();
      for (const auto *attribute : decl->specific_attrs<clang::AnnotateAttr>())
        if (attribute->getAnnotation().starts_with(kPrefix) && !attribute->isInherited())
          add(*decl, *attribute);
    }
  }

  void add(const clang::Decl &decl, const clang::AnnotateAttr &attribute) {
    const clang::SourceManager &sources = context->getSourceManager();
    clang::SourceLocation location = sources.getExpansionLoc(attribute.getLocation());
    Declaration declaration{.location = location.printToString(sources)};
    if (Problem problem = describe(decl, attribute.getAnnotation(), declaration)) {
      clang::DiagnosticsEngine &diagnostics = context->getDiagnostics();
      diagnostics.Report(location,
                         diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
          << *problem;
      return;
    }
    found.push_back(std::move(declaration));
  }

  Problem describe(const clang::Decl &decl, StringRef annotation, Declaration &out) {
    const auto *function = dyn_cast<clang::FunctionDecl>(&decl);
    if (!function || function->isTemplated() || function->isInlined() ||
        !function->isExternallyVisible() ||
        function->getQualifiedNameAsString() != "kiln::" + function->getNameAsString())
      return "a builtin must be a plain function of namespace kiln, with external linkage";

    std::vector<std::string> fields = splitFields(annotation.drop_front(kPrefix.size()), '|');
    if (fields.size() != 5)
      return "malformed builtin annotation";
    out.role = fields[0];
    out.owner = fields[1];
    out.name = fields[2];
    if (out.name.empty() && out.role != "SetUp")
      return "a builtin needs a name";
    out.function = function->getNameAsString();
    out.returnType = spell(function->getReturnType());
    std::optional<std::string> result = resultOf(out.returnType);
    if (!result)
      return "a builtin cannot return '" + out.returnType + "'";
    out.result = *result;
    for (const clang::ParmVarDecl *parameter : function->parameters())
      out.parameterTypes += (out.parameterTypes.empty() ? "" : ",") + spell(parameter->getType());
    if (Problem problem = applyOptions(out, fields[3], splitFields(fields[4], ',')))
      return problem;
    return checkParameters(*function, out);
  }

  Problem checkParameters(const clang::FunctionDecl &function, Declaration &out) {
    if (out.role == "SetUp") {
      if (out.returnType != "void" || out.parameterTypes != "Runtime &,Object *")
        return "a set-up function must be 'void (Runtime &, Object *)'";
      return std::nullopt;
    }
    std::vector<std::string> types = splitFields(out.parameterTypes, ',');
    if (!llvm::is_contained(types, "CallArgs") && !llvm::is_contained(types, "NewTarget"))
      out.typedSymbol = clang::ASTNameGenerator(*context).getName(&function);
    if (llvm::is_contained(types, "double")) {
      if (out.returnType != "double" || !llvm::all_equal(types) ||
          out.length != std::to_string(types.size()))
        return "a number function must return double, and take as many doubles as its length";
      out.effects = "NumberFunction";
      return std::nullopt;
    }
    for (const std::string &type : types)
      if (!llvm::is_contained<StringRef>({"Runtime &", "This", "NewTarget", "Value", "CallArgs"},
                                         type))
        return "a builtin cannot take '" + type + "'";
    return std::nullopt;
  }

  /// As code in namespace kiln writes it, with aliases resolved.
  std::string spell(clang::QualType type) const {
    constexpr std::string_view kScope = "kiln::";
    std::string text = type.getCanonicalType().getAsString(context->getPrintingPolicy());
    for (size_t at; (at = text.find(kScope)) != std::string::npos;)
      text.erase(at, kScope.size());
    return text;
  }

  std::vector<Declaration> &found;
  clang::ASTContext *context = nullptr;
};

class ScanAction : public clang::ASTFrontendAction {
public:
  explicit ScanAction(std::vector<Declaration> &found) : found(found) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Scanner>(found);
  }

private:
  std::vector<Declaration> &found;
};

} // namespace
} // namespace kiln::generator

int main(int argc, char **argv) {
  using namespace kiln::generator;
  if (argc < 3) {
    reportError(argv[0], "expected SOURCE OUTPUT [COMPILER-FLAG...]");
    return 2;
  }
  std::optional<std::string> source = readFile(argv[1]);
  if (!source)
    return 1;
  if (!mayDeclareBuiltins(*source))
    return writeIfChanged(argv[2], "") ? 0 : 1;

  std::vector<std::string> command = {KILN_CLANG_PATH, "-fsyntax-only", "-w", "-std=c++20",
                                      argv[1]};
  command.insert(command.end(), argv + 3, argv + argc);

  std::vector<Declaration> found;
  auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::tooling::ToolInvocation invocation(command, std::make_unique<ScanAction>(found),
                                            files.get());
  return invocation.run() && writeIfChanged(argv[2], serialize(found)) ? 0 : 1;
}
