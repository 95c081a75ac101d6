// What the guard says, and how it reaches the user.
#pragma once

#include <string>

namespace llama_guard {

void hint(const std::string & message);

// Warns that `work` runs on the CPU, for the `reason` given. Where a GPU is required it refuses
// instead, and returns false. The `details` end in a fix.
bool allows_cpu(const std::string & reason, const std::string & work, const std::string & details);

} // namespace llama_guard
