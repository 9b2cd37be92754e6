//===- SourceFile.cpp - Reading a program's files -------------------------===//

#include "runtime/system/SourceFile.h"

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kiln {

std::string canonicalPath(const std::string &path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? resolved : path;
}

const std::string &executablePath() {
  // An empty chroot has no /proc.
  static const std::string path = canonicalPath(
      access("/proc/self/exe", F_OK) == 0 ? "/proc/self/exe"
                                          : reinterpret_cast<const char *>(getauxval(AT_EXECFN)));
  return path;
}

SourceFile readSourceFile(const std::string &path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return {.error = errno};
  SourceFile file;
  // A pipe has no size. One byte more lets the first read of a regular file reach its end.
  struct stat status{};
  fstat(descriptor, &status);
  file.text.resize(status.st_size + 1);
  size_t size = 0;
  while (ssize_t count = read(descriptor, file.text.data() + size, file.text.size() - size)) {
    if (count < 0 && errno != EINTR) {
      file.error = errno;
      break;
    }
    size += count < 0 ? 0 : count;
    if (size == file.text.size())
      file.text.resize(2 * size + 4096);
  }
  close(descriptor);
  file.text.resize(size);
  return file;
}

} // namespace kiln
