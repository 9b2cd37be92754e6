//===- Constants.cpp - The system's numbers for files, signals and errors -===//

#include "runtime/node/bindings/Binding.h"

#include <dlfcn.h>
#include <unistd.h>
#include <uv.h>

namespace kiln {
namespace {

struct NamedConstant {
  const char *name;
  int32_t value;
};

// clang-format off
#define N(name) {#name, name}
constexpr NamedConstant kFileConstants[] = {
    N(UV_FS_SYMLINK_DIR), N(UV_FS_SYMLINK_JUNCTION), N(O_RDONLY), N(O_WRONLY), N(O_RDWR),
    N(UV_DIRENT_UNKNOWN), N(UV_DIRENT_FILE), N(UV_DIRENT_DIR), N(UV_DIRENT_LINK), N(UV_DIRENT_FIFO),
    N(UV_DIRENT_SOCKET), N(UV_DIRENT_CHAR), N(UV_DIRENT_BLOCK), N(S_IFMT), N(S_IFREG), N(S_IFDIR),
    N(S_IFCHR), N(S_IFBLK), N(S_IFIFO), N(S_IFLNK), N(S_IFSOCK), N(O_CREAT), N(O_EXCL),
    N(UV_FS_O_FILEMAP), N(O_NOCTTY), N(O_TRUNC), N(O_APPEND), N(O_DIRECTORY), N(O_NOATIME),
    N(O_NOFOLLOW), N(O_SYNC), N(O_DSYNC), N(O_DIRECT), N(O_NONBLOCK), N(S_IRWXU), N(S_IRUSR),
    N(S_IWUSR), N(S_IXUSR), N(S_IRWXG), N(S_IRGRP), N(S_IWGRP), N(S_IXGRP), N(S_IRWXO), N(S_IROTH),
    N(S_IWOTH), N(S_IXOTH), N(F_OK), N(R_OK), N(W_OK), N(X_OK),
    N(UV_FS_COPYFILE_EXCL), {"COPYFILE_EXCL", UV_FS_COPYFILE_EXCL},
    N(UV_FS_COPYFILE_FICLONE), {"COPYFILE_FICLONE", UV_FS_COPYFILE_FICLONE},
    N(UV_FS_COPYFILE_FICLONE_FORCE), {"COPYFILE_FICLONE_FORCE", UV_FS_COPYFILE_FICLONE_FORCE}};

constexpr NamedConstant kSignalConstants[] = {
    N(SIGHUP), N(SIGINT), N(SIGQUIT), N(SIGILL), N(SIGTRAP), N(SIGABRT), N(SIGIOT), N(SIGBUS),
    N(SIGFPE), N(SIGKILL), N(SIGUSR1), N(SIGSEGV), N(SIGUSR2), N(SIGPIPE), N(SIGALRM), N(SIGTERM),
    N(SIGCHLD), N(SIGSTKFLT), N(SIGCONT), N(SIGSTOP), N(SIGTSTP), N(SIGTTIN), N(SIGTTOU), N(SIGURG),
    N(SIGXCPU), N(SIGXFSZ), N(SIGVTALRM), N(SIGPROF), N(SIGWINCH), N(SIGIO), N(SIGPOLL), N(SIGPWR),
    N(SIGSYS)};

constexpr NamedConstant kLoaderConstants[] = {
    N(RTLD_LAZY), N(RTLD_NOW), N(RTLD_GLOBAL), N(RTLD_LOCAL), N(RTLD_DEEPBIND)};
#undef N
// clang-format on

Object *createConstants(Runtime &rt, std::span<const NamedConstant> constants) {
  Object *object = Object::create(rt, nullptr);
  object->convertToDictionary(rt);
  for (auto [name, value] : constants)
    object->defineDirect(rt, PropertyKey::fromName(atomizeStatic(rt, name)), Value::int32(value));
  return object;
}

Object *createErrorConstants(Runtime &rt) {
  std::vector<NamedConstant> constants = {{"EWOULDBLOCK", EWOULDBLOCK}, {"ENOTSUP", ENOTSUP}};
  for (int number = 1; number <= EHWPOISON; ++number)
    if (const char *name = strerrorname_np(number))
      constants.push_back({name, number});
  return createConstants(rt, constants);
}

} // namespace

void defineConstantsBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<[](Runtime &rt) { return createConstants(rt, kFileConstants); }>("files");
  exports.function<[](Runtime &rt) { return createConstants(rt, kSignalConstants); }>("signals");
  exports.function<[](Runtime &rt) { return createConstants(rt, kLoaderConstants); }>("loader");
  exports.function<createErrorConstants>("errors");
}

} // namespace kiln
