// Interposers for the C library's functions that take a path, and for `read`.

// The fortified headers define some of these functions inline.
#undef _FORTIFY_SOURCE

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "preload/next.h"
#include "preload/paths.h"

using vgpu::Path;

namespace {

mode_t creation_mode(int flags, va_list rest) {
  return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

// The files behind the devices are plain ones.
template <class Mode>
int show_device(int result, const Path& path, Mode& mode, uid_t& owner, gid_t& group) {
  if (result != 0 || !path.is_device()) return result;
  mode = S_IFCHR | 0660;
  if (path.refusal() == EACCES) {
    owner = 0;
    group = vgpu::settings().device_group;
  }
  return 0;
}

template <class Stat>
int show_device(int result, const Path& path, Stat* out) {
  return show_device(result, path, out->st_mode, out->st_uid, out->st_gid);
}

ssize_t refuse_read(void* = nullptr, char* = nullptr, size_t = 0) {
  errno = EPERM;
  return -1;
}

// A stream reads without calling the `read` below.
FILE* refuse_if_unreadable(FILE* file) {
  if (!file || !vgpu::is_unreadable(fileno(file))) return file;
  fclose(file);
  return fopencookie(nullptr, "r", {refuse_read, nullptr, nullptr, nullptr});
}

}  // namespace

#define UNPACK(...) __VA_ARGS__

#define OPEN(name, parameters, arguments)                                    \
  INTERPOSER int name(UNPACK parameters, int flags, ...) {                   \
    va_list rest;                                                            \
    va_start(rest, flags);                                                   \
    const mode_t mode = creation_mode(flags, rest);                          \
    va_end(rest);                                                            \
    const Path path(asked);                                                  \
    return path.may_open() ? NEXT(name)(UNPACK arguments, flags, mode) : -1; \
  }

// `asked` is the parameter with the path, and `path` is what to pass on.
#define WITH_PATH(type, name, parameters, result) \
  INTERPOSER type name parameters {               \
    const Path path(asked);                       \
    const auto next = NEXT(name);                 \
    return result;                                \
  }

// Large-file programs call the same functions with 64 in their names.
#define FILE_FUNCTIONS(x)                                                                          \
  OPEN(open##x, (const char* asked), (path))                                                       \
  OPEN(openat##x, (int at, const char* asked), (at, path))                                         \
  WITH_PATH(int, __open##x##_2, (const char* asked, int flags),                                    \
            path.may_open() ? next(path, flags) : -1)                                              \
  WITH_PATH(int, __openat##x##_2, (int at, const char* asked, int flags),                          \
            path.may_open() ? next(at, path, flags) : -1)                                          \
  WITH_PATH(FILE*, fopen##x, (const char* asked, const char* mode),                                \
            path.may_open() ? refuse_if_unreadable(next(path, mode)) : nullptr)                    \
  WITH_PATH(int, scandir##x,                                                                       \
            (const char* asked, dirent##x*** list, int (*keep)(const dirent##x*),                  \
             int (*order)(const dirent##x**, const dirent##x**)),                                  \
            next(path, list, keep, order))                                                         \
  WITH_PATH(int, stat##x, (const char* asked, struct stat##x* out) noexcept,                       \
            show_device(next(path, out), path, out))                                               \
  WITH_PATH(int, lstat##x, (const char* asked, struct stat##x* out) noexcept,                      \
            show_device(next(path, out), path, out))                                               \
  WITH_PATH(int, fstatat##x, (int at, const char* asked, struct stat##x* out, int flags) noexcept, \
            show_device(next(at, path, out, flags), path, out))                                    \
  /* What programs built for a glibc before 2.33 call, conda's Python among them. */               \
  INTERPOSER int __xstat##x(int, const char* path, struct stat##x* out) {                          \
    return stat##x(path, out);                                                                     \
  }                                                                                                \
  INTERPOSER int __lxstat##x(int, const char* path, struct stat##x* out) {                         \
    return lstat##x(path, out);                                                                    \
  }                                                                                                \
  INTERPOSER int __fxstatat##x(int, int at, const char* path, struct stat##x* out, int flags) {    \
    return fstatat##x(at, path, out, flags);                                                       \
  }

FILE_FUNCTIONS()
FILE_FUNCTIONS(64)

// An unreadable file is an empty one, so other reads cost nothing.
INTERPOSER ssize_t read(int fd, void* out, size_t size) {
  const ssize_t count = NEXT(read)(fd, out, size);
  return count == 0 && vgpu::is_unreadable(fd) ? refuse_read() : count;
}

WITH_PATH(ssize_t, readlink, (const char* asked, char* out, size_t size) noexcept,
          next(path, out, size))
WITH_PATH(ssize_t, readlinkat, (int at, const char* asked, char* out, size_t size) noexcept,
          next(at, path, out, size))
WITH_PATH(DIR*, opendir, (const char* asked), next(path))
WITH_PATH(int, statx,
          (int at, const char* asked, int flags, unsigned mask, struct statx* out) noexcept,
          show_device(next(at, path, flags, mask, out), path, out->stx_mode, out->stx_uid,
                      out->stx_gid))
WITH_PATH(int, access, (const char* asked, int mode) noexcept,
          mode != F_OK && path.denied() ? -1 : next(path, mode))
WITH_PATH(int, eaccess, (const char* asked, int mode) noexcept,
          mode != F_OK && path.denied() ? -1 : next(path, mode))
WITH_PATH(int, euidaccess, (const char* asked, int mode) noexcept,
          mode != F_OK && path.denied() ? -1 : next(path, mode))
WITH_PATH(int, faccessat, (int at, const char* asked, int mode, int flags) noexcept,
          mode != F_OK && path.denied() ? -1 : next(at, path, mode, flags))
WITH_PATH(ssize_t, getxattr, (const char* asked, const char* key, void* out, size_t size) noexcept,
          next(path, key, out, size))
WITH_PATH(ssize_t, lgetxattr, (const char* asked, const char* key, void* out, size_t size) noexcept,
          next(path, key, out, size))
