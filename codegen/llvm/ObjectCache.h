//===- ObjectCache.h - Object files that earlier builds compiled ----------===//
//
// A file is named by the hash of what LLVM was given, and appears whole or not at all, so
// builds may share the folder. Whatever goes wrong with it only costs time.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <atomic>
#include <optional>
#include <string>

namespace kiln {

class ObjectCache {
public:
  /// In the user's cache folder. With a limit of 0 it keeps nothing.
  explicit ObjectCache(uint64_t maxBytes);

  /// These two may be called from any thread.
  std::optional<std::string> find(const std::string &key);
  void add(const std::string &key, const std::string &object);
  /// Removes the files that were used least recently, down to the limit.
  void prune() const;

  std::atomic<uint32_t> hits = 0;
  std::atomic<uint32_t> misses = 0;

private:
  std::string pathOf(const std::string &key) const;

  uint64_t maxBytes;
  /// Empty if there is none.
  std::string folder;
};

} // namespace kiln
