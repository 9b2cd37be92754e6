//===- References.h - The modules and files that a source names -----------===//
#pragma once

#include "frontend/Compile.h"

namespace kiln {

/// Stands for a part of a text that only the running program knows.
inline constexpr char kUnknownText = '\1';

struct Reference {
  enum class Kind : uint8_t {
    Import,
    DynamicImport,
    Require,
    /// `require.resolve` and `import.meta.resolve`.
    RequireResolve,
    ImportResolve,
    /// A path made from the module's own.
    Path,
  };

  bool isComputed() const { return text.find(kUnknownText) != std::string::npos; }

  Kind kind;
  /// A specifier; or, if `isAnchored`, an absolute path made from the module's own.
  std::string text;
  uint32_t position = 0;
  bool isAnchored = false;
  /// The program is ready for it to fail, or it may not be a reference at all.
  bool isOptional = false;
};

/// A member of one of Node's modules that the program uses. With no module, it is a global.
struct BuiltinUse {
  std::string module;
  std::string member;
  uint32_t position;
};

struct References {
  /// The static imports come first, one for each request of the image.
  std::vector<Reference> all;
  std::vector<BuiltinUse> builtinUses;
  /// The highest folder that its anchored paths pass through.
  std::string highestFolder;
  /// It hands its `require` to other code.
  bool passesRequireOn = false;
};

/// `path` is the real path of the program's file.
References findReferences(const syntax::Program &program, const std::string &path);

/// The deepest folder that holds both.
std::string_view commonFolder(std::string_view folder, std::string_view path);

} // namespace kiln
