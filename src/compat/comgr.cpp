#include "comgr.h"

#include <dlfcn.h>

#include <stdexcept>

namespace {

enum { SOURCE = 1, INCLUDE, PRECOMPILED_HEADER, BITCODE = 6, RELOCATABLE, EXECUTABLE };

template <class... Arguments> void call(void *library, const char *name, Arguments... arguments) {
    void *function = dlsym(library, (std::string("amd_comgr_") + name).c_str());
    if (!function || reinterpret_cast<int (*)(Arguments...)>(function)(arguments...))
        throw std::runtime_error(name);
}

// comgr gives the size first, and then fills a buffer.
template <class... Arguments> std::string bytes(void *library, const char *name, Arguments... first) {
    size_t size = 0;
    call(library, name, first..., &size, static_cast<char *>(nullptr));
    std::string buffer(size, '\0');
    call(library, name, first..., &size, buffer.data());
    return buffer;
}

} // namespace

std::string Comgr::isa_of(Handle action_info) const {
    return bytes(library, "action_info_get_isa_name", action_info).c_str();
}

std::vector<std::string> Comgr::settings_of(Handle action_info) const {
    int language;
    size_t count;
    call(library, "action_info_get_language", action_info, &language);
    call(library, "action_info_get_option_list_count", action_info, &count);
    std::vector settings{std::to_string(language)};
    for (size_t i = 0; i < count; i++)
        settings.push_back(bytes(library, "action_info_get_option_list_item", action_info, i));
    return settings;
}

std::vector<Data> Comgr::contents_of(Handle data_set) const {
    std::vector<Data> contents;
    for (int kind : {SOURCE, INCLUDE, PRECOMPILED_HEADER, BITCODE, RELOCATABLE, EXECUTABLE}) {
        size_t count;
        call(library, "action_data_count", data_set, kind, &count);
        for (size_t i = 0; i < count; i++) {
            Handle data;
            call(library, "action_data_get_data", data_set, kind, i, &data);
            contents.push_back(
                {kind, bytes(library, "get_data_name", data), bytes(library, "get_data", data)});
            call(library, "release_data", data);
        }
    }
    return contents;
}

void Comgr::add(Handle data_set, const Data &content) const {
    Handle data;
    call(library, "create_data", content.kind, &data);
    call(library, "set_data", data, content.bytes.size(), content.bytes.data());
    call(library, "set_data_name", data, content.name.c_str());
    call(library, "data_set_add", data_set, data);
    call(library, "release_data", data);
}
