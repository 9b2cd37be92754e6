//===- Parts.h - What an executable holds only if it may be used ----------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <vector>

namespace kiln {

struct Object;
struct Runtime;

/// Natives that the scripts of lib/ get from `require("binding/NAME")`.
struct Binding {
  std::string_view name;
  void (*define)(Runtime &, Object *exports);
};

struct LibraryScript {
  /// Its path in lib/, without the extension.
  std::string_view name;
  const uint8_t *image;
};

struct Part {
  std::span<const Binding> bindings;
  const std::span<const LibraryScript> *scripts = nullptr;
};

/// Null for each that is not linked.
std::span<const Part *const> linkedParts();

/// The names in Parts.def.
std::vector<std::string_view> allPartNames();
/// Those that a program of these files may use.
std::vector<std::string_view> partsNeededBy(std::span<const Image> images);

/// `words` are separated by spaces.
inline bool isAmongWords(std::string_view words, std::string_view word) {
  for (size_t at = 0; !word.empty() && (at = words.find(word, at)) != std::string_view::npos; ++at)
    if (size_t end = at + word.size();
        (at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  return false;
}

} // namespace kiln
