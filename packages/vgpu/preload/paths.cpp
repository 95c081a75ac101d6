#include "preload/paths.h"

#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace vgpu {
namespace {

// These, and all below them, are looked up in the launcher's folder instead.
constexpr const char* kRedirected[] = {
    "/dev/kfd",
    "/dev/dri",
    "/dev/dxg",
    "/sys/bus/pci",
    "/sys/class/drm",
    "/sys/class/kfd",
    "/sys/devices/pci0000:00",
    "/sys/devices/virtual/kfd",
    "/sys/module/amdgpu",
    "/.dockerenv",
    "/run/.containerenv",
};

// Until a program opens such a file, none of its descriptors needs a look.
std::atomic<bool> device_opened{false}, node_opened{false};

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

Path::Path(const char* asked) : asked_(asked), actual_(asked) {
  if (!asked) return;
  for (const char* redirected : kRedirected) {
    if (!starts_with(asked, redirected)) continue;
    const char after = asked[strlen(redirected)];
    if (after != '\0' && after != '/') continue;
    const size_t length = snprintf(buffer_, sizeof buffer_, "%s%s", home().c_str(), asked);
    actual_ = length < sizeof buffer_ ? buffer_ : "";
    is_device_ = strcmp(asked, "/dev/kfd") == 0 || strcmp(asked, "/dev/dxg") == 0 ||
                 starts_with(asked, "/dev/dri/renderD");
    is_in_node_ = strstr(asked, "/topology/nodes/") != nullptr;
    return;
  }
}

int Path::refusal() const {
  if (!is_device_) return 0;
  const auto found = settings().refusals.find(asked_);
  return found == settings().refusals.end() ? 0 : found->second;
}

bool Path::denied() const {
  const int error = refusal();
  if (error) errno = error;
  return error != 0;
}

bool Path::may_open() const {
  if (is_device_) device_opened = true;
  if (is_in_node_) node_opened = true;
  return !denied();
}

bool is_unreadable(int fd) { return node_opened && is_file(fd, "/unreadable"); }

bool is_kfd(int fd) { return device_opened && is_file(fd, "/dev/kfd"); }

const Device* device_of_render_node(int fd) {
  if (!device_opened) return nullptr;
  for (const Device& device : settings().devices)
    if (is_file(fd, "/dev/dri/renderD" + std::to_string(device.render_minor))) return &device;
  return nullptr;
}

}  // namespace vgpu
