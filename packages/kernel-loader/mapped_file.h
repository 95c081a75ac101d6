// A file's content, for as long as this lives.
#pragma once

#include <fcntl.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>

struct MappedFile {
    explicit MappedFile(const std::string &path) {
        int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
        struct stat status;
        if (file < 0 || fstat(file, &status)) {
            error = errno;
        } else if (status.st_size) {
            void *data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
            if (data == MAP_FAILED) error = errno;
            else content = {static_cast<const char *>(data), static_cast<size_t>(status.st_size)};
        }
        if (file >= 0) close(file);
    }
    MappedFile(const MappedFile &) = delete;
    ~MappedFile() {
        if (!content.empty()) munmap(const_cast<char *>(content.data()), content.size());
    }

    std::string_view content;
    int error = 0;
};

inline uint32_t crc32_of(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }
