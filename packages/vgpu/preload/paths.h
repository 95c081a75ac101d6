// The driver's files, which really are in the launcher's temporary folder.
#pragma once

#include "driver/settings.h"

namespace vgpu {

// A path that a program asked for. Unless it is the driver's, it costs a few comparisons.
class Path {
 public:
  explicit Path(const char* asked);
  Path(const Path&) = delete;

  operator const char*() const { return actual_; }
  bool is_device() const { return is_device_; }

  // The errno with which opening the path is refused, or 0.
  int refusal() const;
  // Whether the path may not be opened; if so, sets errno.
  bool denied() const;
  // Call before opening the path.
  bool may_open() const;

 private:
  const char *asked_, *actual_;
  bool is_device_ = false, is_in_node_ = false;
  char buffer_[512];
};

// Descriptors are told by their file, so dup and close need no interposers.
bool is_unreadable(int fd);
bool is_kfd(int fd);
const Device* device_of_render_node(int fd);

}  // namespace vgpu
