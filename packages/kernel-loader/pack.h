// Reads and checks one kernel pack.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format.h"
#include "mapped_file.h"

struct Code {
    std::string bundle_id;
    std::string_view frame;
    uint64_t size;
    std::string_view pack_id; // the fingerprint and the CRC of its pack
};

// The code objects of each unit. A unit has several for a target with several modes.
using Units = std::vector<std::vector<Code>>;

struct Pack {
    std::string refusal; // why it cannot be used, if so
    std::string origin, same_code;
};

// Adds the pack's code to `units`, unless it is refused. The frames point into `file`.
Pack read_pack(const MappedFile &file, const std::string &gfx, const Descriptor &host, Units &units);
