// The part of comgr's interface that describes an action. It is the same in every release, and is
// declared here because rocm-compat is built before any of them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

using Handle = uint64_t;

struct Data {
    int kind;
    std::string name, bytes;
};

// Each method throws std::runtime_error if comgr reports a failure.
struct Comgr {
    void *library;

    std::string isa_of(Handle action_info) const;
    // The language, then each option.
    std::vector<std::string> settings_of(Handle action_info) const;
    // Sources, headers and code, but no logs.
    std::vector<Data> contents_of(Handle data_set) const;
    void add(Handle data_set, const Data &data) const;
};
