#include "driver/stop.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sysexits.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "driver/settings.h"

namespace vgpu {
namespace {

bool stderr_is_discarded() {
  struct stat current, null;
  if (fstat(STDERR_FILENO, &current) != 0) return true;
  return S_ISCHR(current.st_mode) && stat("/dev/null", &null) == 0 &&
         current.st_rdev == null.st_rdev;
}

}  // namespace

std::string format(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  std::string text(vsnprintf(nullptr, 0, pattern, arguments), '\0');
  va_end(arguments);
  va_start(arguments, pattern);
  vsnprintf(text.data(), text.size() + 1, pattern, arguments);
  va_end(arguments);
  return text;
}

void stop(const std::string& message) {
  // What the kernel has printed may still be in the buffer.
  if (ftrylockfile(stdout) == 0) fflush(stdout);
  int fd = STDERR_FILENO;
  // Some programs silence stderr while they load a model. The launcher prints this file.
  if (stderr_is_discarded())
    fd = open((home() + "/unseen-errors").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  dprintf(fd, "rocm-vgpu: %s\n", message.c_str());
  // Not exit(): the runtime's destructors would wait for this GPU.
  _exit(EX_SOFTWARE);
}

void crash() {
  sigset_t segv;
  sigemptyset(&segv);
  sigaddset(&segv, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &segv, nullptr);
  raise(SIGSEGV);
}

}  // namespace vgpu
