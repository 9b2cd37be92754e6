//===- GrowingImage.cpp - Gives functions their code on demand ------------===//

#include "frontend/GrowingImage.h"

#include "frontend/SyntaxTree.h"
#include "frontend/generator/Generator.h"

#include <utility>

namespace kiln {

GrowingImage::GrowingImage(const std::shared_ptr<syntax::ParsedSource> &source,
                           std::string_view fileName, Parse parseAgain)
    : maxFunctionCount(source->program.functionCount), parseAgain(std::move(parseAgain)) {
  // Beside some fixed words, the generator makes a message for each name, and for each use of a
  // private one a symbol, a brand and two messages.
  syntax::Compilation &compilation = source->compilation;
  maxStringCount =
      64 + 2 * compilation.names.size() + 4 * std::ranges::count(compilation.source, '#');
  adoptTree(source, fileName);
  generateFromTree(0, compilation.stackLimit);
  if (!failures.empty())
    compilation.fail(0, failures[0], {}, Diagnostic::Kind::Limit);
}

GrowingImage::~GrowingImage() = default;

void GrowingImage::adoptTree(const std::shared_ptr<syntax::ParsedSource> &source,
                             std::string_view fileName) {
  parsed = source;
  builder = std::make_unique<syntax::ImageBuilder>(parsed->compilation, parsed->program);
  builder->startGrowing(fileName, copies);
  builder->function(parsed->program.topLevel);
}

void GrowingImage::dropTree() {
  if (builder)
    builder->stopGrowing();
  builder.reset();
  parsed.reset();
}

void GrowingImage::generateFromTree(uint32_t function, uintptr_t stackLimit) {
  syntax::Compilation &compilation = parsed->compilation;
  compilation.setStackLimit(stackLimit);
  syntax::Generator(compilation, parsed->program, *builder, builder->functionAt(function))
      .generate();
  if (auto failure = std::exchange(compilation.failure, std::nullopt))
    failures.emplace(function, failure->message);
  current = builder->publish(function);
  assert(current.header().strings.count <= maxStringCount);
  tried.push_back(function);
  if (isComplete())
    dropTree();
}

const std::string *GrowingImage::generate(uint32_t function, uintptr_t stackLimit) {
  if (current.function(function).code.count == 0 && !failures.contains(function)) {
    if (builder)
      generateFromTree(function, stackLimit);
    else
      complete(stackLimit);
  }
  auto failure = failures.find(function);
  return failure != failures.end() ? &failure->second : nullptr;
}

void GrowingImage::complete(uintptr_t stackLimit) {
  if (!builder && !isComplete()) {
    adoptTree(parseAgain(current.source(), stackLimit), current.fileName());
    for (uint32_t function : std::exchange(tried, {}))
      generateFromTree(function, stackLimit);
  }
  for (uint32_t function = 0; !isComplete(); ++function)
    generate(function, stackLimit);
}

} // namespace kiln
