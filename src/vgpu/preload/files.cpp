// Interposers for the C library's functions that take a path.

// The fortified headers define some of these functions inline.
#undef _FORTIFY_SOURCE

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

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
int show_device(int result, const Path& path, Mode& mode) {
  if (result == 0 && path.is_device()) mode = S_IFCHR | 0660;
  return result;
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
            path.may_open() ? next(path, mode) : nullptr)                                          \
  WITH_PATH(int, scandir##x,                                                                       \
            (const char* asked, dirent##x*** list, int (*keep)(const dirent##x*),                  \
             int (*order)(const dirent##x**, const dirent##x**)),                                  \
            next(path, list, keep, order))                                                         \
  WITH_PATH(int, stat##x, (const char* asked, struct stat##x* out) noexcept,                       \
            show_device(next(path, out), path, out->st_mode))                                      \
  WITH_PATH(int, lstat##x, (const char* asked, struct stat##x* out) noexcept,                      \
            show_device(next(path, out), path, out->st_mode))                                      \
  WITH_PATH(int, fstatat##x, (int at, const char* asked, struct stat##x* out, int flags) noexcept, \
            show_device(next(at, path, out, flags), path, out->st_mode))                           \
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

WITH_PATH(DIR*, opendir, (const char* asked), next(path))
WITH_PATH(int, statx,
          (int at, const char* asked, int flags, unsigned mask, struct statx* out) noexcept,
          show_device(next(at, path, flags, mask, out), path, out->stx_mode))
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
