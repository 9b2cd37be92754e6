//===- GrowingImage.h - An image whose functions get their code on demand -===//
//
// A function that has no code yet has a record with an empty `code`. The image may move as it
// grows, but its earlier copies stay valid, and so do pointers into them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <functional>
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
  /// Parses and resolves the same source once more.
  using Parse = std::function<std::shared_ptr<syntax::ParsedSource>(std::string_view source,
                                                                    uintptr_t stackLimit)>;

  /// Generates the top level. If that fails, `source` says why.
  GrowingImage(const std::shared_ptr<syntax::ParsedSource> &source, std::string_view fileName,
               Parse parseAgain);
  ~GrowingImage();

  Image image() const { return current; }
  bool isComplete() const { return tried.size() == current.functions().size(); }
  /// Gives the function its code, unless it has been tried. Null, or why that cannot be done.
  const std::string *generate(uint32_t function, uintptr_t stackLimit);
  void complete(uintptr_t stackLimit);
  /// Frees the syntax tree. If it is needed again, it is made anew and the image is completed.
  void dropTree();

  /// No later image has more.
  size_t maxFunctionCount;
  size_t maxStringCount;

private:
  void adoptTree(const std::shared_ptr<syntax::ParsedSource> &source, std::string_view fileName);
  void generateFromTree(uint32_t function, uintptr_t stackLimit);

  Parse parseAgain;
  std::shared_ptr<syntax::ParsedSource> parsed;
  std::unique_ptr<syntax::ImageBuilder> builder;
  std::vector<std::unique_ptr<uint8_t[]>> copies;
  std::map<uint32_t, std::string> failures;
  /// In order. Generating them again in that order numbers everything alike.
  std::vector<uint32_t> tried;
  Image current;
};

} // namespace kiln
