//===- FileOperations.cpp - What the fs module can ask of the system ------===//

#include "runtime/node/bindings/FileOperations.h"

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/system/Output.h"

#include <algorithm>
#include <cstring>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utility>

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

/// The C library's goes by way of an empty path, which takes twice as long.
bool statDescriptor(int file, struct stat &status) {
  return syscall(SYS_fstat, file, &status) == 0;
}

int readWholeFile(FileRequest &r) {
  return withOpenFile(r, "read", 0666, [&](int file) {
    constexpr size_t kFirstRoom = 16 * 1024;
    r.room.resize(std::max(r.room.size(), kFirstRoom));
    for (size_t size = 0;;) {
      // Only a file that fills the room is asked its size.
      if (struct stat status{}; size == r.room.size()) {
        statDescriptor(file, status);
        if (status.st_size > INT32_MAX)
          return static_cast<int>(UV_EFBIG);
        r.room.resize(std::cmp_greater_equal(status.st_size, size) ? status.st_size + 1 : 2 * size);
      }
      ssize_t count = read(file, r.room.data() + size, r.room.size() - size);
      if (count == 0 || (count < 0 && errno != EINTR)) {
        r.contents = {r.room.data(), size};
        return orErrno(count);
      }
      size += std::max<ssize_t>(count, 0);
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

/// Whether `length` is modest, and both ends of that much of a file are in the page cache. A
/// negative `start` is the file's position.
bool isCachedRange(int file, off_t start, off_t length) {
  constexpr off_t kMaxLength = 256 * 1024;
  constexpr off_t kPageSize = 4096;
  struct stat status{};
  // Files of the kernel have no size, and reading one may consume it.
  if (length > kMaxLength || !statDescriptor(file, status) || !S_ISREG(status.st_mode) ||
      status.st_size == 0)
    return false;
  auto isCached = [&](off_t position) {
    char byte = 0;
    iovec range{&byte, 1};
    return preadv2(file, &range, 1, position, RWF_NOWAIT) >= 0;
  };
  start = start >= 0 ? start : lseek(file, 0, SEEK_CUR);
  off_t last = std::max(std::min(start + length, status.st_size) - 1, start);
  return start >= 0 && isCached(start) && (last / kPageSize == start / kPageSize || isCached(last));
}

bool isCachedRead(const FileRequest &r) {
  return isCachedRange(r.file, static_cast<off_t>(r.numbers[2]),
                       static_cast<off_t>(transferRange(r).len));
}

/// The size of the regular file that is to be opened for reading, if the system can find it with no
/// waiting; else -1. It is not really opened, since that would wake the writer of a pipe.
off_t sizeIfAtHand(const FileRequest &r) {
  if (r.file >= 0 || r.integer(0) != O_RDONLY)
    return -1;
  open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_CACHED};
  auto file = static_cast<int>(syscall(SYS_openat2, AT_FDCWD, r.path(), &how, sizeof how));
  if (file < 0)
    return -1;
  struct stat status{};
  bool isRegular = statDescriptor(file, status) && S_ISREG(status.st_mode);
  close(file);
  return isRegular ? status.st_size : -1;
}

bool isCachedOpen(const FileRequest &r) { return sizeIfAtHand(r) > 0; }

bool isCachedFile(const FileRequest &r) {
  off_t size = sizeIfAtHand(r);
  int file = size > 0 ? open(r.path(), O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
  if (file < 0)
    return false;
  bool isCached = isCachedRange(file, 0, size);
  close(file);
  return isCached;
}

/// Closing it has nothing to write out.
bool isReadOnly(const FileRequest &r) { return (fcntl(r.file, F_GETFL) & O_ACCMODE) == O_RDONLY; }

int writeSome(FileRequest &r) {
  uv_buf_t range = transferRange(r);
  if (!isStandardOutput(r.file) || r.numbers[2] >= 0)
    return uv_fs_write(nullptr, &r.fs, r.file, &range, 1, r.numbers[2], nullptr);
  writeOutput(static_cast<Stream>(r.file), {range.base, range.len});
  return static_cast<int>(range.len);
}

uv_dirent_type_t entryTypeOf(unsigned char type) {
  constexpr std::pair<int, uv_dirent_type_t> kTypes[] = {
      {DT_REG, UV_DIRENT_FILE},  {DT_DIR, UV_DIRENT_DIR},     {DT_LNK, UV_DIRENT_LINK},
      {DT_FIFO, UV_DIRENT_FIFO}, {DT_SOCK, UV_DIRENT_SOCKET}, {DT_CHR, UV_DIRENT_CHAR},
      {DT_BLK, UV_DIRENT_BLOCK}};
  for (auto [system, own] : kTypes)
    if (system == type)
      return own;
  return UV_DIRENT_UNKNOWN;
}

/// Sorted, as by uv_fs_scandir, which allocates each entry.
int listFolder(FileRequest &r) {
  int folder = orErrno(open(r.path(), O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC));
  if (folder < 0)
    return folder;
  alignas(dirent64) char records[32 * 1024];
  int size = 0;
  while ((size = orErrno(getdents64(folder, records, sizeof records))) > 0) {
    for (const char *at = records; at < records + size;) {
      const auto *entry = reinterpret_cast<const dirent64 *>(at);
      if (std::string_view name = entry->d_name; name != "." && name != "..")
        r.addEntry(name, entryTypeOf(entry->d_type));
      at += entry->d_reclen;
    }
  }
  close(folder);
  std::ranges::sort(r.entries, [&](const FileRequest::Entry &a, const FileRequest::Entry &b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix
                                : std::strcmp(&r.text[a.start], &r.text[b.start]) < 0;
  });
  return size;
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
  r.contents = embedded.contents();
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
    r.addEntry(name, entry && entry->isFolder() ? UV_DIRENT_DIR : UV_DIRENT_FILE);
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
     openEmbedded, isCachedOpen},
    {"close", "close", "f", Out::Nothing, KILN_UV(close, r.file), nullptr, isReadOnly},
    {"read", "read", "fbnnn", Out::Number, readSome, nullptr, isCachedRead},
    {"write", "write", "fbnnn", Out::Number, writeSome},
    {"readBytes", "open", "en", Out::Bytes, readWholeFile, readEmbedded, isCachedFile},
    {"readText", "open", "en", Out::Text, readWholeFile, readEmbedded, isCachedFile},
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
