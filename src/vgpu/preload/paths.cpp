#include "preload/paths.h"

#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace vgpu {
namespace {

constexpr struct {
  const char *asked, *actual;
} kRedirects[] = {
    {"/dev/kfd", "/dev/kfd"},
    {"/dev/dri", "/dev/dri"},
    {"/sys/class/kfd", "/kfd"},
    {"/sys/devices/virtual/kfd", "/kfd"},
};

// Until a program opens a device, none of its descriptors needs a look.
std::atomic<bool> device_opened{false};

bool starts_with(const char* text, const char* start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool is_file(int fd, const std::string& name) {
  struct stat opened, named;
  return fstat(fd, &opened) == 0 && opened.st_size == 0 &&
         stat((home() + name).c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

}  // namespace

Path::Path(const char* asked) : actual_(asked) {
  if (!asked) return;
  for (const auto& redirect : kRedirects) {
    if (!starts_with(asked, redirect.asked)) continue;
    const char* rest = asked + strlen(redirect.asked);
    if (*rest != '\0' && *rest != '/') continue;
    const size_t length =
        snprintf(buffer_, sizeof buffer_, "%s%s%s", home().c_str(), redirect.actual, rest);
    actual_ = length < sizeof buffer_ ? buffer_ : "";
    is_kfd_ = strcmp(asked, "/dev/kfd") == 0;
    is_render_node_ = starts_with(asked, "/dev/dri/renderD");
    return;
  }
}

bool Path::denied() const {
  if (!is_kfd_ || !settings().has_fault("no-access")) return false;
  errno = EACCES;
  return true;
}

bool Path::may_open() const {
  if (is_device()) device_opened = true;
  return !denied();
}

bool is_kfd(int fd) { return device_opened && is_file(fd, "/dev/kfd"); }

const Device* device_of_render_node(int fd) {
  if (!device_opened) return nullptr;
  for (const Device& device : settings().devices)
    if (is_file(fd, "/dev/dri/renderD" + std::to_string(device.render_minor))) return &device;
  return nullptr;
}

}  // namespace vgpu
