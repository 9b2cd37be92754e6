//===- ObjectCache.cpp - Object files that earlier builds compiled --------===//

#include "codegen/llvm/ObjectCache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <utime.h>

namespace kiln {
namespace {

/// It ends each file, since a crash or a full disk may leave one damaged.
std::string checksumOf(llvm::StringRef object) {
  uint64_t hash = llvm::xxh3_64bits(object);
  return {reinterpret_cast<const char *>(&hash), sizeof hash};
}

} // namespace

ObjectCache::ObjectCache(uint64_t maxBytes) : maxBytes(maxBytes) {
  llvm::SmallString<0> path;
  if (maxBytes == 0 || !llvm::sys::path::cache_directory(path) ||
      !llvm::sys::path::is_absolute(path))
    return;
  llvm::sys::path::append(path, "kiln");
  if (!llvm::sys::fs::create_directories(path, /*IgnoreExisting=*/true, llvm::sys::fs::owner_all))
    folder = path.str();
}

/// LLVM prunes only the files with this prefix.
std::string ObjectCache::pathOf(const std::string &key) const {
  return folder + "/llvmcache-" + key;
}

std::optional<std::string> ObjectCache::find(const std::string &key) {
  if (!folder.empty()) {
    auto file = llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
    llvm::StringRef bytes = file ? (*file)->getBuffer() : "";
    if (llvm::StringRef object = bytes.substr(0, bytes.size() - sizeof(uint64_t));
        bytes.substr(object.size()) == checksumOf(object)) {
      // Pruning goes by the time of access, which many file systems do not keep by themselves.
      utime(pathOf(key).c_str(), nullptr);
      ++hits;
      return object.str();
    }
  }
  ++misses;
  return std::nullopt;
}

void ObjectCache::add(const std::string &key, const std::string &object) {
  if (folder.empty())
    return;
  auto file = llvm::sys::fs::TempFile::create(pathOf(key) + ".%%%%%%%%");
  if (!file)
    return llvm::consumeError(file.takeError());
  llvm::raw_fd_ostream stream(file->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << object + checksumOf(object);
  bool isWritten = !stream.has_error();
  stream.clear_error();
  llvm::consumeError(isWritten ? file->keep(pathOf(key)) : file->discard());
}

void ObjectCache::prune() const {
  if (!folder.empty() && misses != 0)
    llvm::pruneCache(folder, {.Interval = std::chrono::seconds(0),
                              .MaxSizePercentageOfAvailableSpace = 0,
                              .MaxSizeBytes = maxBytes});
}

} // namespace kiln
