// The kernel driver, as one process sees it through /dev/kfd.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "driver/events.h"
#include "driver/memory.h"
#include "driver/queue.h"

namespace vgpu {

class Driver {
 public:
  // A forked child gets a new one, as it does from the real driver.
  static Driver& of_this_process();

  // Returns 0 or an errno.
  int ioctl(unsigned request, void* argument);

  // mmap of /dev/kfd or of a render node.
  void* map(void* address, size_t bytes, int protection, int flags, uint64_t offset);

  SharedRanges& shared_ranges() { return memory_.shared_ranges; }
  Buffers& buffers() { return memory_.buffers; }
  // The handle of the buffer that was exported as this file, or 0.
  uint64_t exported_as(int fd) const;

 private:
  int acquire_vm(const kfd::AcquireVm& request);
  int export_buffer(kfd::ExportBuffer& request);
  int set_xnack_mode(int32_t& mode);
  int create_queue(kfd::CreateQueue& request);
  int destroy_queue(uint32_t id);

  Memory memory_;
  Events events_;
  std::mutex queues_mutex_;
  bool xnack_ = false;
  std::map<uint32_t, uint32_t> drm_fd_of_gpu_;
  std::map<uint32_t, std::unique_ptr<Queue>> queues_;
};

}  // namespace vgpu
