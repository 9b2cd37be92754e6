//===- EmbeddedFiles.cpp - The read-only files inside an executable -------===//

#include "runtime/node/EmbeddedFiles.h"

#include "runtime/system/SourceFile.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <zlib.h>

namespace kiln {
namespace {

const EmbeddedArchive *mountedArchive;

template <typename T> std::span<const T> inArchive(ImageArray<T> array) {
  return Image(reinterpret_cast<const uint8_t *>(mountedArchive)).view(array);
}

std::string_view textInArchive(ImageArray<char> array) {
  return {inArchive(array).data(), array.count};
}

/// The records from the first whose path is not before `path`.
std::span<const EmbeddedFile> embeddedFilesFrom(std::string_view path) {
  std::span<const EmbeddedFile> files = inArchive(mountedArchive->files);
  return {std::ranges::lower_bound(files, path, {}, &EmbeddedFile::path), files.end()};
}

const EmbeddedFile *findEmbeddedRecord(std::string_view path) {
  std::span<const EmbeddedFile> rest = embeddedFilesFrom(path);
  if (rest.empty() || rest.front().path() != path)
    return nullptr;
  return rest.front().kind == EmbeddedFile::Kind::Link
             ? findEmbeddedRecord(textInArchive(rest.front().stored))
             : &rest.front();
}

bool isBelowEmbeddedRoot(std::string_view path) {
  return mountedArchive && isWithin(path, kEmbeddedRoot);
}

} // namespace

std::string_view EmbeddedFile::path() const { return textInArchive(storedPath); }

std::string_view EmbeddedFile::contents() const {
  if (stored.count == size)
    return textInArchive(stored);
  static std::mutex mutex;
  static auto &expanded = *new std::map<const EmbeddedFile *, std::string>;
  std::scoped_lock lock(mutex);
  auto [entry, isNew] = expanded.try_emplace(this, size, '\0');
  if (uLongf length = size; isNew)
    uncompress(reinterpret_cast<Bytef *>(entry->second.data()), &length,
               reinterpret_cast<const Bytef *>(inArchive(stored).data()), stored.count);
  return entry->second;
}

std::vector<std::string_view> EmbeddedFile::list() const {
  std::string prefix = std::string(path()) + '/';
  std::vector<std::string_view> names;
  for (const EmbeddedFile &file : embeddedFilesFrom(prefix)) {
    if (!file.path().starts_with(prefix))
      break;
    if (file.path().find('/', prefix.size()) == std::string_view::npos)
      names.push_back(file.path().substr(prefix.size()));
  }
  return names;
}

Image EmbeddedFile::image() const {
  return Image(reinterpret_cast<const uint8_t *>(mountedArchive) + imageOffset);
}

void mountEmbeddedFiles(const EmbeddedArchive &archive) {
  mountedArchive = &archive;
  Image::readDetachedSource = [](Image image) {
    return findEmbedded(image.fileName())->contents();
  };
}

const EmbeddedFile *embeddedEntryFile() {
  return mountedArchive ? &inArchive(mountedArchive->files)[mountedArchive->entry] : nullptr;
}

std::string_view embeddedLocaleData() { return textInArchive(mountedArchive->localeData); }

const EmbeddedFile *findEmbedded(std::string_view path) {
  if (!isBelowEmbeddedRoot(path))
    return nullptr;
  if (const EmbeddedFile *exact = findEmbeddedRecord(path))
    return exact;
  const EmbeddedFile *file = findEmbeddedRecord(kEmbeddedRoot);
  for (path.remove_prefix(kEmbeddedRoot.size()); file && !path.empty();) {
    if (!file->isFolder())
      return nullptr;
    std::string_view step = path.substr(0, path.find('/', 1));
    path.remove_prefix(step.size());
    if (step == "/..")
      file = findEmbeddedRecord(folderOf(file->path()));
    else if (step != "/" && step != "/.")
      file = findEmbeddedRecord(std::string(file->path()).append(step));
  }
  return file;
}

std::string diskPathOf(std::string_view path) {
  if (!isBelowEmbeddedRoot(path))
    return std::string(path);
  std::string_view onDisk = folderOf(executablePath());
  std::string_view embedded = folderOf(embeddedEntryFile()->path());
  for (; !isWithin(path, embedded); embedded = folderOf(embedded))
    onDisk = folderOf(onDisk);
  return std::string(onDisk).append(path.substr(embedded.size()));
}

} // namespace kiln
