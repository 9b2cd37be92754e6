//===- Compile.cpp - From source text to a bytecode image -----------------===//

#include "frontend/Compile.h"

#include "frontend/SyntaxTree.h"
#include "frontend/bytecode/Verifier.h"
#include "frontend/generator/EvalEnvironment.h"
#include "frontend/generator/Generator.h"
#include "frontend/parser/Parser.h"
#include "frontend/resolver/Resolver.h"

#include "frontend/source/Encoding.h"
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

namespace kiln {
namespace {

using namespace syntax;

/// Positions are 32 bits wide, and the image holds more than the source.
constexpr size_t kMaxSourceSize = size_t{1} << 30;

uintptr_t stackLimitOf(const CompileOptions &options) {
  if (options.stackLimit != 0)
    return options.stackLimit;
  constexpr rlim_t kUsualStackSize = rlim_t{8} << 20;
  rlimit limit{kUsualStackSize, 0};
  getrlimit(RLIMIT_STACK, &limit);
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
         std::min(limit.rlim_cur, kUsualStackSize) / 2;
}

uint8_t permissionsOf(SourceKind kind) {
  switch (kind) {
  case SourceKind::CommonJs:
    return permissions::Sloppy | permissions::Arguments | permissions::NewTarget;
  case SourceKind::Script:
  case SourceKind::Eval:
    return permissions::Sloppy | permissions::Arguments;
  case SourceKind::Module:
  case SourceKind::Builtins:
    break;
  }
  return permissions::Arguments;
}

void verifyInDebugBuild([[maybe_unused]] Image image) {
#ifndef NDEBUG
  if (std::string fault = verify(image); !fault.empty()) {
    std::fprintf(stderr, "kiln generated bad bytecode: %s\n", fault.c_str());
    std::abort();
  }
#endif
}

/// A small source has little to skip, and a large tree is too much to keep. A deep one might not
/// fit on the stack that is left when a function is first called.
bool isWorthGrowing(const ParsedSource &parsed) {
  size_t size = parsed.compilation.source.size();
  return size >= 2048 && size <= (1 << 20) && parsed.program.functionCount > 2 &&
         !parsed.compilation.isDeep;
}

/// Runs the stages. `parse` takes the Compilation and the Program, and may be kept.
template <typename Parse>
CompileResult run(std::string_view source, std::string_view fileName, SourceKind kind,
                  const CompileOptions &options, Parse parse) {
  auto analyze = [kind, parse](std::string_view text, uintptr_t stackLimit) {
    bool isTooLarge = text.size() > kMaxSourceSize;
    auto parsed = std::make_shared<ParsedSource>(isTooLarge ? "" : text, kind, stackLimit);
    if (isTooLarge)
      parsed->compilation.fail(0, "The program is too large", {}, Diagnostic::Kind::Limit);
    parse(parsed->compilation, parsed->program);
    if (!parsed->compilation.failure)
      Resolver(parsed->compilation, parsed->program).resolveProgram();
    return parsed;
  };
  std::shared_ptr<ParsedSource> parsed = analyze(source, stackLimitOf(options));
  auto &[compilation, program] = *parsed;
  CompileResult result;
  if (!compilation.failure && options.inspect)
    options.inspect(program);
  if (!compilation.failure && options.mayGrow && isWorthGrowing(*parsed))
    result.growing = std::make_unique<GrowingImage>(parsed, fileName, analyze);
  else if (!compilation.failure)
    result.buffer = generateImage(compilation, program, fileName);

  if (const auto &failure = compilation.failure)
    result.error = {
        failure->kind,
        std::string(blameEncoding(source, failure->position).value_or(failure->message)),
        std::string(fileName), lineColumnAt(source, failure->position),
        sourceExcerpt(source, failure->position)};
  else if (!result.growing)
    verifyInDebugBuild(result.image());
  return result;
}

} // namespace

CompileResult compile(std::string_view source, std::string_view fileName, SourceKind kind,
                      const CompileOptions &options) {
  return run(source, fileName, kind, options, [=](Compilation &compilation, Program &program) {
    Parser(compilation, program).parseProgram(permissionsOf(kind));
  });
}

SyntaxTree::SyntaxTree(Image image)
    : ParsedSource(image.source(), image.header().sourceKind, stackLimitOf({})) {
  compilation.results = &results;
  Parser(compilation, program).parseProgram(permissionsOf(compilation.kind));
  if (!compilation.failure)
    Resolver(compilation, program).resolveProgram();
  if (!compilation.failure)
    generateImage(compilation, program, "");
}

CompileResult compileDirectEval(std::string_view source, std::string_view fileName, Image caller,
                                uint32_t environment, const CompileOptions &options) {
  return run(source, fileName, SourceKind::Eval, options,
             [=](Compilation &compilation, Program &program) {
               uint8_t granted = restoreEnvironment(compilation, program, caller, environment);
               Parser(compilation, program).parseProgram(granted);
             });
}

CompileResult compileFunction(std::string_view keywords, std::string_view parameters,
                              std::string_view body, std::string_view fileName,
                              const CompileOptions &options) {
  std::string source = "(";
  source.append(keywords).append(" anonymous(").append(parameters).append("\n");
  size_t parametersEnd = source.size();
  source.append(") {\n").append(body).append("\n})");
  return run(source, fileName, SourceKind::Eval, options,
             [=](Compilation &compilation, Program &program) {
               Parser(compilation, program).parseLoneFunction(parametersEnd);
             });
}

} // namespace kiln
