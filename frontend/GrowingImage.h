//===- GrowingImage.h - An image whose functions get their code on demand -===//
//
// It keeps the syntax tree until every function has code. A function that has none yet
// has a record with an empty `code`. The image may move as it grows, but its earlier
// copies stay valid, and so do pointers into them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <map>
#include <memory>
#include <vector>

namespace kiln {
namespace syntax {
struct ParsedSource;
class ImageBuilder;
} // namespace syntax

class GrowingImage {
public:
  /// Generates the top level. If that fails, `parsed` says why.
  GrowingImage(std::shared_ptr<syntax::ParsedSource> parsed, std::string_view fileName);
  ~GrowingImage();

  Image image() const { return current; }
  bool isComplete() const { return builder == nullptr; }
  /// Gives the function its code, unless it has been tried. Null, or why that cannot be done.
  const std::string *generate(uint32_t function, uintptr_t stackLimit);
  void complete(uintptr_t stackLimit);

  /// No later image has more.
  size_t maxFunctionCount;
  size_t maxStringCount;

private:
  std::shared_ptr<syntax::ParsedSource> parsed;
  std::unique_ptr<syntax::ImageBuilder> builder;
  std::vector<std::vector<uint8_t>> copies;
  std::map<uint32_t, std::string> failures;
  uint32_t triedCount = 0;
  Image current;
};

} // namespace kiln
