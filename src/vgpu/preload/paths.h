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
  bool is_device() const { return is_kfd_ || is_render_node_; }

  // Whether the path may not be opened; if so, sets errno.
  bool denied() const;
  // Call before opening the path.
  bool may_open() const;

 private:
  const char* actual_;
  bool is_kfd_ = false, is_render_node_ = false;
  char buffer_[512];
};

// Descriptors are told by their file, so dup and close need no interposers.
bool is_kfd(int fd);
const Device* device_of_render_node(int fd);

}  // namespace vgpu
