//===- GrowingImage.cpp - Gives functions their code on demand ------------===//

#include "frontend/GrowingImage.h"

#include "frontend/SyntaxTree.h"
#include "frontend/generator/Generator.h"

namespace kiln {

GrowingImage::GrowingImage(std::shared_ptr<syntax::ParsedSource> source, std::string_view fileName)
    : maxFunctionCount(source->program.functionCount), parsed(std::move(source)),
      builder(std::make_unique<syntax::ImageBuilder>(parsed->compilation, parsed->program)) {
  // Beside the names, the generator makes a few fixed words, and at most one text for each token.
  constexpr size_t kFixedStrings = 256;
  maxStringCount =
      parsed->compilation.names.size() + parsed->compilation.source.size() + kFixedStrings;
  builder->startGrowing(fileName, copies);
  std::shared_ptr<syntax::ParsedSource> kept = parsed;
  if (const std::string *failure =
          generate(builder->function(parsed->program.topLevel), parsed->compilation.stackLimit))
    kept->compilation.fail(0, *failure, {}, Diagnostic::Kind::Limit);
}

GrowingImage::~GrowingImage() = default;

const std::string *GrowingImage::generate(uint32_t function, uintptr_t stackLimit) {
  if (auto failure = failures.find(function); failure != failures.end())
    return &failure->second;
  if (triedCount != 0 && current.function(function).code.count != 0)
    return nullptr;

  syntax::Compilation &compilation = parsed->compilation;
  compilation.setStackLimit(stackLimit);
  syntax::Generator(compilation, parsed->program, *builder, builder->functionAt(function))
      .generate();
  const std::string *failure = nullptr;
  if (compilation.failure) {
    failure = &(failures[function] = compilation.failure->message);
    compilation.failure.reset();
  }
  current = builder->publish(failure ? kNone : function);
  if (++triedCount == current.functions().size()) {
    builder->stopGrowing();
    builder.reset();
    parsed.reset();
  }
  return failure;
}

void GrowingImage::complete(uintptr_t stackLimit) {
  for (uint32_t function = 0; !isComplete(); ++function)
    generate(function, stackLimit);
}

} // namespace kiln
