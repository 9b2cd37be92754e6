//===- EmbeddedFiles.h - The read-only files inside an executable ---------===//
//
// They appear below kEmbeddedRoot, a folder that no disk has, so they never hide a user's
// file. Under `kiln run` there are none.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <vector>

namespace kiln {

inline constexpr std::string_view kEmbeddedRoot = "/__kiln__";

/// A record of the archive. Offsets count from the start of the archive.
struct EmbeddedFile {
  /// Look-ups follow links, and never give one.
  enum class Kind : uint32_t { File, Folder, Link };

  bool isFolder() const { return kind == Kind::Folder; }
  /// Absolute, with no links or dots.
  std::string_view path() const;
  /// A compressed file is expanded on the first call. The bytes last as long as the process.
  std::string_view contents() const;
  /// The names of what a folder holds, sorted.
  std::vector<std::string_view> list() const;
  /// The bytecode of a module. Only if `imageOffset` is not 0.
  Image image() const;

  ImageArray<char> storedPath;
  /// Compressed if it is shorter than `size`. For a link, the real path that it leads to.
  ImageArray<char> stored;
  /// Of the contents.
  uint32_t size;
  Kind kind;
  uint32_t imageOffset;
};

/// Starts the archive.
struct EmbeddedArchive {
  /// Sorted by path.
  ImageArray<EmbeddedFile> files;
  /// The entry file's index in `files`.
  uint32_t entry;
  /// What Intl needs of ICU's data.
  ImageArray<char> localeData;
};

void mountEmbeddedFiles(const EmbeddedArchive &archive);
/// Null under `kiln run`.
const EmbeddedFile *embeddedEntryFile();
/// Only in an executable.
std::string_view embeddedLocaleData();

/// Null unless `path` is absolute and names an embedded file or folder. It may hold dots and links.
const EmbeddedFile *findEmbedded(std::string_view path);

/// Where on disk to look for a path that findEmbedded does not know, or to write. The executable
/// stands in for the entry file, so what would lie beside that lies beside the executable. A path
/// that is not below kEmbeddedRoot comes back as it is.
std::string diskPathOf(std::string_view path);

} // namespace kiln
