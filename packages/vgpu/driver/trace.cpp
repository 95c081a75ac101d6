#include "driver/trace.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>

#include "driver/stop.h"

namespace vgpu {
namespace {

std::string quoted(const std::string& text) {
  std::string json = "\"";
  for (const unsigned char letter : text) {
    if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\')
      json += format("\\u%04x", letter);
    else
      json += letter;
  }
  return json + '"';
}

}  // namespace

void trace(const Device& device, const KernelSymbol& kernel, const hsa::Dispatch& packet,
           const Outcome& outcome) {
  const std::string& path = settings().trace;
  if (path.empty()) return;
  std::string line = format(
      R"({"format":1,"pid":%d,"device":%u,"device_gfx":%s,"kernel":%s,"code_gfx":%s,)"
      R"("code_features":%s,)"
      R"("grid":[%u,%u,%u],"workgroup":[%u,%u,%u],"executed":%s,"instructions":%)" PRIu64,
      getpid(), device.index, quoted(device.gfx).c_str(), quoted(kernel.name).c_str(),
      quoted(settings().gfx_of(kernel.machine)).c_str(), quoted(kernel.features()).c_str(),
      packet.grid[0], packet.grid[1], packet.grid[2], packet.workgroup[0], packet.workgroup[1],
      packet.workgroup[2], outcome.executed ? "true" : "false", outcome.work.instructions);
  line += format(R"(,"vector_multiply_adds":%)" PRIu64 R"(,"matrix_multiply_adds":%)" PRIu64,
                 outcome.work.vector_multiply_adds, outcome.work.matrix_multiply_adds);
  if (!outcome.error.empty()) line += ",\"error\":" + quoted(outcome.error);
  line += "}\n";

  // One appending write keeps the lines of several processes apart. The file is not kept open,
  // because programs close descriptors that they do not know.
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  errno = fd < 0 ? errno : ENOSPC;  // a short write sets none
  if (fd < 0 || write(fd, line.data(), line.size()) != ssize_t(line.size()))
    stop(format("cannot write the trace %s: %s", path.c_str(), strerror(errno)));
  close(fd);
}

}  // namespace vgpu
