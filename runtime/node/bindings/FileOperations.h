//===- FileOperations.h - What the fs module can ask of the system --------===//
//
// An operation touches nothing on the heap but the bytes that it is given, so it can run on
// the main thread or in libuv's pool.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <array>
#include <optional>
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
  std::array<std::string, 2> paths;
  /// -1 if a path stands in its place.
  int file = -1;
  std::array<double, 3> numbers{};
  std::span<uint8_t> bytes;
  /// The system call that an error is about.
  const char *syscall = nullptr;

  uv_fs_t fs{};
  /// The text of the result, the names of `entries`, or what `bytes` refers to.
  std::string text;
  /// What was read of a file, which lies in `room` unless it is embedded.
  std::optional<std::string_view> contents;
  std::string room;

  struct Entry {
    /// Of its name, which ends with a zero.
    uint32_t start;
    uint32_t length;
    uv_dirent_type_t type;
    /// The first bytes of its name, as a number that sorts like them.
    uint64_t prefix;
  };
  std::vector<Entry> entries;
  void addEntry(std::string_view name, uv_dirent_type_t type) {
    uint64_t prefix = 0;
    name.copy(reinterpret_cast<char *>(&prefix), sizeof prefix);
    entries.push_back({static_cast<uint32_t>(text.size()), static_cast<uint32_t>(name.size()), type,
                       __builtin_bswap64(prefix)});
    text.append(name).push_back(0);
  }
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
