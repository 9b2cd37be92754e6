//===- FileOperations.cpp - What the fs module can ask of the system ------===//

#include "runtime/node/bindings/FileOperations.h"

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/system/Output.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace kiln {
namespace {

int orErrno(ssize_t result) { return result < 0 ? -errno : static_cast<int>(result); }

int writeAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return -errno;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return 0;
}

std::string_view bytesToWrite(const FileRequest &r) {
  return {reinterpret_cast<const char *>(r.bytes.data()), r.bytes.size()};
}

bool isStandardOutput(int file) { return file == STDOUT_FILENO || file == STDERR_FILENO; }

/// Calls `use` with the request's descriptor, or with its path opened for that long.
template <typename Use> int withOpenFile(FileRequest &r, const char *syscall, int mode, Use use) {
  int file = r.file >= 0 ? r.file : orErrno(open(r.path(), r.integer(0) | O_CLOEXEC, mode));
  if (file < 0)
    return file;
  r.syscall = syscall;
  int result = use(file);
  if (r.file < 0)
    close(file);
  return result;
}

int readWholeFile(FileRequest &r) {
  return withOpenFile(r, "read", 0666, [&](int file) {
    constexpr size_t kChunk = 64 * 1024;
    struct stat status{};
    fstat(file, &status);
    if (status.st_size > INT32_MAX)
      return static_cast<int>(UV_EFBIG);
    // The spare byte shows whether the file has grown.
    r.text.resize(status.st_size > 0 ? status.st_size + 1 : kChunk);
    for (size_t size = 0;;) {
      if (size == r.text.size())
        r.text.resize(size * 2);
      ssize_t count = read(file, r.text.data() + size, r.text.size() - size);
      if (count == 0 || (count < 0 && errno != EINTR)) {
        int result = orErrno(count);
        r.text.resize(size);
        return result;
      }
      size += std::max<ssize_t>(count, 0);
      // A regular file has just given all that it was said to have, and less than was asked for.
      if (S_ISREG(status.st_mode) && size != 0 && size == static_cast<size_t>(status.st_size)) {
        r.text.resize(size);
        return 0;
      }
    }
  });
}

int writeWholeFile(FileRequest &r) {
  if (isStandardOutput(r.file)) {
    writeOutput(static_cast<Stream>(r.file), bytesToWrite(r));
    return 0;
  }
  // The path may be another name of standard output.
  flushOutput();
  return withOpenFile(r, "write", r.integer(1),
                      [&](int file) { return writeAll(file, bytesToWrite(r)); });
}

/// The numbers are the offset in the bytes, the length, and the position in the file or -1.
uv_buf_t transferRange(const FileRequest &r) {
  size_t offset = std::clamp<double>(r.numbers[0], 0, r.bytes.size());
  size_t length = std::clamp<double>(r.numbers[1], 0, r.bytes.size() - offset);
  return {reinterpret_cast<char *>(r.bytes.data()) + offset, std::min<size_t>(length, INT32_MAX)};
}

int readSome(FileRequest &r) {
  uv_buf_t range = transferRange(r);
  int result;
  while ((result = uv_fs_read(nullptr, &r.fs, r.file, &range, 1, r.numbers[2], nullptr)) ==
         UV_EINTR) {
  }
  return result;
}

/// Whether both ends of what is to be read of a file are in the page cache.
bool isCachedRead(const FileRequest &r) {
  constexpr size_t kMaxLength = 256 * 1024;
  auto length = static_cast<off_t>(transferRange(r).len);
  struct stat status{};
  if (length > off_t{kMaxLength} || fstat(r.file, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  off_t start = r.numbers[2] >= 0 ? static_cast<off_t>(r.numbers[2]) : lseek(r.file, 0, SEEK_CUR);
  auto isCached = [&](off_t position) {
    char byte = 0;
    iovec range{&byte, 1};
    return preadv2(r.file, &range, 1, position, RWF_NOWAIT) >= 0;
  };
  // Files of the kernel have no size, and reading one may consume it.
  return status.st_size > 0 && start >= 0 && isCached(start) &&
         isCached(std::max(std::min(start + length, status.st_size) - 1, start));
}

int writeSome(FileRequest &r) {
  uv_buf_t range = transferRange(r);
  if (!isStandardOutput(r.file) || r.numbers[2] >= 0)
    return uv_fs_write(nullptr, &r.fs, r.file, &range, 1, r.numbers[2], nullptr);
  writeOutput(static_cast<Stream>(r.file), {range.base, range.len});
  return static_cast<int>(range.len);
}

int listFolder(FileRequest &r) {
  int result = uv_fs_scandir(nullptr, &r.fs, r.path(), 0, nullptr);
  for (uv_dirent_t entry; result >= 0 && uv_fs_scandir_next(&r.fs, &entry) == 0;)
    r.entries.emplace_back(entry.name, entry.type);
  return result;
}

/// Sets `text` to the first folder that it makes.
int makeFolders(FileRequest &r, const std::string &path) {
  int result = orErrno(mkdir(path.c_str(), r.integer(0)));
  size_t slash = path.rfind('/', path.find_last_not_of('/'));
  if (result == UV_ENOENT && slash != std::string::npos && slash != 0 &&
      (result = makeFolders(r, path.substr(0, slash))) == 0)
    result = orErrno(mkdir(path.c_str(), r.integer(0)));
  if (result == 0 && r.text.empty())
    r.text = path;
  struct stat status{};
  bool isThere = result == UV_EEXIST && stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  return isThere ? 0 : result;
}

int takeText(FileRequest &r, int result) {
  if (result >= 0)
    r.text = r.fs.ptr ? static_cast<const char *>(r.fs.ptr) : r.fs.path;
  return result;
}

/// A file in memory, so that whatever takes a descriptor needs to know nothing of embedding.
int openEmbedded(FileRequest &r, const EmbeddedFile &embedded) {
  if ((r.integer(0) & O_ACCMODE) != O_RDONLY)
    return uv_fs_open(nullptr, &r.fs, r.path(), r.integer(0), r.integer(1), nullptr);
  if (embedded.isFolder())
    return UV_EISDIR;
  int file = orErrno(memfd_create("embedded", MFD_CLOEXEC));
  if (file < 0)
    return file;
  int result = writeAll(file, embedded.contents());
  result < 0 ? close(file) : lseek(file, 0, SEEK_SET);
  return result < 0 ? result : file;
}

int readEmbedded(FileRequest &r, const EmbeddedFile &embedded) {
  r.syscall = "read";
  if (embedded.isFolder())
    return UV_EISDIR;
  r.text = embedded.contents();
  return 0;
}

int statEmbedded(FileRequest &r, const EmbeddedFile &embedded) {
  constexpr uint64_t kBlockSize = 512;
  r.fs.statbuf = {.st_mode = embedded.isFolder() ? S_IFDIR | 0755u : S_IFREG | 0644u,
                  .st_nlink = 1,
                  .st_ino = reinterpret_cast<uintptr_t>(&embedded),
                  .st_size = embedded.size,
                  .st_blksize = kBlockSize * 8,
                  .st_blocks = (embedded.size + kBlockSize - 1) / kBlockSize};
  return 0;
}

int accessEmbedded(FileRequest &r, const EmbeddedFile &embedded) {
  return r.integer(0) & W_OK                           ? UV_EROFS
         : r.integer(0) & X_OK && !embedded.isFolder() ? UV_EACCES
                                                       : 0;
}

int listEmbedded(FileRequest &r, const EmbeddedFile &folder) {
  if (!folder.isFolder())
    return UV_ENOTDIR;
  for (std::string_view name : folder.list()) {
    const EmbeddedFile *entry = findEmbedded(std::string(folder.path()).append("/").append(name));
    r.entries.emplace_back(name, entry && entry->isFolder() ? UV_DIRENT_DIR : UV_DIRENT_FILE);
  }
  return 0;
}

int copyEmbedded(FileRequest &r, const EmbeddedFile &embedded) {
  if (embedded.isFolder())
    return UV_EISDIR;
  int exclusive = r.integer(0) & UV_FS_COPYFILE_EXCL ? O_EXCL : 0;
  int file = orErrno(open(r.path(1), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | exclusive, 0644));
  if (file < 0)
    return file;
  int result = writeAll(file, embedded.contents());
  close(file);
  return result;
}

#define KILN_UV(function, ...)                                                                     \
  [](FileRequest &r) { return uv_fs_##function(nullptr, &r.fs, __VA_ARGS__, nullptr); }
#define KILN_UV_TEXT(function)                                                                     \
  [](FileRequest &r) { return takeText(r, uv_fs_##function(nullptr, &r.fs, r.path(), nullptr)); }

using Out = FileOutcome;
constexpr FileOperation kFileOperations[] = {
    {"open", "open", "pnn", Out::Number, KILN_UV(open, r.path(), r.integer(0), r.integer(1)),
     openEmbedded},
    {"close", "close", "f", Out::Nothing, KILN_UV(close, r.file)},
    {"read", "read", "fbnnn", Out::Number, readSome, nullptr, isCachedRead},
    {"write", "write", "fbnnn", Out::Number, writeSome},
    {"readBytes", "open", "en", Out::Bytes, readWholeFile, readEmbedded},
    {"readText", "open", "en", Out::Text, readWholeFile, readEmbedded},
    {"writeFile", "open", "ebnn", Out::Nothing, writeWholeFile},
    {"access", "access", "pn", Out::Nothing, KILN_UV(access, r.path(), r.integer(0)),
     accessEmbedded},
    {"exists", "access", "p", Out::Success, KILN_UV(access, r.path(), F_OK), statEmbedded},
    {"stat", "stat", "p", Out::Status, KILN_UV(stat, r.path()), statEmbedded},
    {"lstat", "lstat", "p", Out::Status, KILN_UV(lstat, r.path()), statEmbedded},
    {"statIfAny", "stat", "p", Out::StatusIfAny, KILN_UV(stat, r.path()), statEmbedded},
    {"lstatIfAny", "lstat", "p", Out::StatusIfAny, KILN_UV(lstat, r.path()), statEmbedded},
    {"fstat", "fstat", "f", Out::Status, KILN_UV(fstat, r.file)},
    {"statfs", "statfs", "p", Out::Capacity, KILN_UV(statfs, r.path())},
    {"readdir", "scandir", "p", Out::Entries, listFolder, listEmbedded},
    {"mkdir", "mkdir", "pn", Out::Nothing, KILN_UV(mkdir, r.path(), r.integer(0))},
    {"mkdirs", "mkdir", "pn", Out::Text, [](FileRequest &r) { return makeFolders(r, r.paths[0]); }},
    {"mkdtemp", "mkdtemp", "p", Out::Text, KILN_UV_TEXT(mkdtemp)},
    {"rmdir", "rmdir", "p", Out::Nothing, KILN_UV(rmdir, r.path())},
    {"unlink", "unlink", "p", Out::Nothing, KILN_UV(unlink, r.path())},
    {"rename", "rename", "pp", Out::Nothing, KILN_UV(rename, r.path(), r.path(1))},
    {"link", "link", "pp", Out::Nothing, KILN_UV(link, r.path(), r.path(1))},
    {"symlink", "symlink", "tp", Out::Nothing, KILN_UV(symlink, r.path(), r.path(1), 0)},
    {"copyFile", "copyfile", "ppn", Out::Nothing,
     KILN_UV(copyfile, r.path(), r.path(1), r.integer(0)), copyEmbedded},
    {"readlink", "readlink", "p", Out::Text, KILN_UV_TEXT(readlink),
     [](FileRequest &, const EmbeddedFile &) -> int { return UV_EINVAL; }},
    {"realpath", "realpath", "p", Out::Text, KILN_UV_TEXT(realpath),
     [](FileRequest &r, const EmbeddedFile &embedded) {
       r.text = embedded.path();
       return 0;
     }},
    {"chmod", "chmod", "pn", Out::Nothing, KILN_UV(chmod, r.path(), r.integer(0))},
    {"fchmod", "fchmod", "fn", Out::Nothing, KILN_UV(fchmod, r.file, r.integer(0))},
    {"chown", "chown", "pnn", Out::Nothing, KILN_UV(chown, r.path(), r.integer(0), r.integer(1))},
    {"lchown", "lchown", "pnn", Out::Nothing,
     KILN_UV(lchown, r.path(), r.integer(0), r.integer(1))},
    {"fchown", "fchown", "fnn", Out::Nothing, KILN_UV(fchown, r.file, r.integer(0), r.integer(1))},
    {"utimes", "utime", "pnn", Out::Nothing, KILN_UV(utime, r.path(), r.numbers[0], r.numbers[1])},
    {"lutimes", "lutime", "pnn", Out::Nothing,
     KILN_UV(lutime, r.path(), r.numbers[0], r.numbers[1])},
    {"futimes", "futime", "fnn", Out::Nothing, KILN_UV(futime, r.file, r.numbers[0], r.numbers[1])},
    {"ftruncate", "ftruncate", "fn", Out::Nothing, KILN_UV(ftruncate, r.file, r.numbers[0])},
    {"fsync", "fsync", "f", Out::Nothing, KILN_UV(fsync, r.file)},
    {"fdatasync", "fdatasync", "f", Out::Nothing, KILN_UV(fdatasync, r.file)},
};
#undef KILN_UV
#undef KILN_UV_TEXT

} // namespace

std::span<const FileOperation> fileOperations() { return kFileOperations; }

} // namespace kiln
