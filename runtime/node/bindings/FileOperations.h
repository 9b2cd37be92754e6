//===- FileOperations.h - What the fs module can ask of the system --------===//
//
// An operation touches nothing on the heap but the bytes that it is given, so it can run on
// the main thread or in libuv's pool.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <span>
#include <string>
#include <uv.h>
#include <vector>

namespace kiln {

struct EmbeddedFile;

struct FileRequest {
  const char *path(size_t index = 0) const { return paths[index].c_str(); }
  int integer(size_t index) const { return static_cast<int>(static_cast<int64_t>(numbers[index])); }

  /// On disk.
  std::vector<std::string> paths;
  /// -1 if a path stands in its place.
  int file = -1;
  std::vector<double> numbers;
  std::span<uint8_t> bytes;
  /// The system call that an error is about.
  const char *syscall;

  uv_fs_t fs{};
  /// The text or bytes of the result, or those that `bytes` refers to.
  std::string text;
  /// Names, with their uv_dirent_type_t.
  std::vector<std::pair<std::string, int>> entries;
};

enum class FileOutcome : uint8_t {
  Nothing,
  /// What the operation returned.
  Number,
  /// Whether it succeeded.
  Success,
  Text,
  Bytes,
  Entries,
  Status,
  /// The same, or undefined if there is no such file.
  StatusIfAny,
  Capacity,
};

struct FileOperation {
  std::string_view name;
  const char *syscall;
  /// A letter for each argument: a `p`ath, `t`ext that is no path here, a `f`ile descriptor,
  /// `e`ither a path or a descriptor, a `n`umber, or `b`ytes.
  std::string_view parameters;
  FileOutcome outcome;
  /// Both give a negative number for an error.
  int (*perform)(FileRequest &);
  /// In place of `perform` if the first path is embedded. Null if the disk serves all the same.
  int (*performEmbedded)(FileRequest &, const EmbeddedFile &) = nullptr;
  /// Whether `perform` would not have to wait, so that it is quicker than handing it to a thread.
  bool (*isImmediate)(const FileRequest &) = nullptr;
};

std::span<const FileOperation> fileOperations();

} // namespace kiln
