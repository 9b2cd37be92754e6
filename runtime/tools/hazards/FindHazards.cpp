//===- FindHazards.cpp - Check C++ against the collector's rules ----------===//
//
// Usage: kiln-find-hazards BUILD-FOLDER
//        kiln-find-hazards SOURCE... -- COMPILER-FLAG...
//
// The first form reads the units of runtime/ and jit/ from the folder's compile_commands.json.
// docs/contributing.md describes the rules, and the `gc-safe:` comment that makes an exception.
//
//===----------------------------------------------------------------------===//

#include "runtime/tools/hazards/Barriers.h"
#include "runtime/tools/hazards/Tracing.h"
#include "runtime/tools/hazards/Vocabulary.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>

namespace kiln::hazards {
using namespace clang;

namespace {

class UnitChecker : public ASTConsumer, ConstDynamicRecursiveASTVisitor {
public:
  explicit UnitChecker(Evidence &evidence) : evidence(evidence) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool shouldSkipFunctionBody(Decl *decl) override { return isLibrary(*decl); }

  void HandleTranslationUnit(ASTContext &unit) override {
    for (const Decl *decl : unit.getTranslationUnitDecl()->decls())
      if (!decl->isImplicit() && !isLibrary(*decl))
        TraverseDecl(decl);
  }

private:
  /// The collector keeps its own books, and a Result only passes on what its caller declares.
  static bool isExempt(const Decl &decl) {
    const SourceManager &sources = decl.getASTContext().getSourceManager();
    StringRef file = sources.getFilename(sources.getFileLoc(decl.getLocation()));
    return file.contains("runtime/core/gc/") ||
           file.ends_with("runtime/core/state/RootedVector.h") ||
           file.ends_with("runtime/core/value/Result.h");
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && function->getBody() &&
        !function->isTemplated() && !function->isDefaulted() &&
        evidence.isNew(symbolOf(*function))) {
      checkTracing(*function, evidence);
      checkBarriers(*function, evidence);
    }
    return true;
  }

  bool VisitDeclaratorDecl(const DeclaratorDecl *decl) override {
    if (isa<VarDecl, FieldDecl>(decl) && !decl->isImplicit() && !decl->isTemplated() &&
        !decl->getType()->isDependentType() && !isExempt(*decl))
      checkDeclaration(*decl, evidence);
    return true;
  }

  Evidence &evidence;
};

struct CheckAction : ASTFrontendAction {
  explicit CheckAction(Evidence &evidence) : evidence(evidence) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<UnitChecker>(evidence);
  }

  Evidence &evidence;
};

struct CheckActions : tooling::FrontendActionFactory {
  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<CheckAction>(evidence);
  }

  Evidence evidence;
};

std::vector<std::string> runtimeUnitsOf(const tooling::CompilationDatabase &database) {
  std::vector<std::string> units;
  for (const tooling::CompileCommand &command : database.getAllCompileCommands())
    if (llvm::any_of(command.CommandLine, [](StringRef word) {
          return word.contains("/kiln_runtime.dir/") || word.contains("/kiln_jit.dir/");
        }))
      units.push_back(command.Filename);
  return units;
}

} // namespace
} // namespace kiln::hazards

int main(int argc, char **argv) {
  using namespace clang::tooling;
  using namespace kiln::hazards;
  std::string error = "expected BUILD-FOLDER, or SOURCE... -- COMPILER-FLAG...";
  std::unique_ptr<CompilationDatabase> database =
      argc == 2 ? CompilationDatabase::loadFromDirectory(argv[1], error)
                : FixedCompilationDatabase::loadFromCommandLine(argc, argv, error);
  if (!database) {
    llvm::errs() << "kiln-find-hazards: " << error << '\n';
    return 2;
  }
  std::vector<std::string> units = runtimeUnitsOf(*database);
  if (units.empty())
    units.assign(argv + 1, argv + argc);

  ClangTool tool(*database, units);
  tool.appendArgumentsAdjuster(getInsertArgumentAdjuster(
      {"-w", "-resource-dir=" KILN_CLANG_RESOURCES}, ArgumentInsertPosition::END));
  CheckActions actions;
  if (tool.run(&actions) != 0)
    return 2;
  size_t count = actions.evidence.report();
  llvm::outs() << count << " collector hazards in " << units.size() << " units\n";
  return count == 0 ? 0 : 1;
}
