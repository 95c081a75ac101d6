// A file of comgr's answers, each with the whole request that it is the answer to.
// docs/kernel-packs.md has the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

using Fields = std::vector<std::string>;

// Nothing if the file has no such request, or is damaged.
std::optional<Fields> recorded_answer(const std::string &path, const Fields &request);

void record(const std::string &path, const Fields &request, const Fields &answer);
