// A file's content, for as long as this lives. Writing to it changes only this process's copy.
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
            void *data = mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
            if (data == MAP_FAILED) error = errno;
            else content = {static_cast<const char *>(data), static_cast<size_t>(status.st_size)};
        }
        if (file >= 0) close(file);
    }
    MappedFile(const MappedFile &) = delete;
    ~MappedFile() {
        if (!content.empty()) munmap(const_cast<char *>(content.data()), content.size());
    }

    // Of all but the first bytes. It gives each page back, and so undoes any write.
    uint32_t crc32(size_t skipped = 0) const {
        constexpr size_t step = 2 << 20;
        uint32_t crc = 0;
        for (size_t at = 0; at < content.size(); at += step, skipped = 0) {
            std::string_view part = content.substr(at, step);
            crc = libdeflate_crc32(crc, part.data() + skipped, part.size() - skipped);
            madvise(const_cast<char *>(part.data()), part.size(), MADV_DONTNEED);
        }
        return crc;
    }

    std::string_view content;
    int error = 0;
};
