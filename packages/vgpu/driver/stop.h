// Ending the run when the virtual GPU cannot go on.
#pragma once

#include <stdexcept>
#include <string>

namespace vgpu {

// Thrown where the cause is known; callers add what they were doing.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string format(const char* pattern, ...) __attribute__((format(printf, 1, 2)));

// Prints the message and ends the process.
[[noreturn]] void stop(const std::string& message);

// Raises SIGSEGV, as a bug in the runtime would. Returns if the program's handler does.
void crash();

}  // namespace vgpu
