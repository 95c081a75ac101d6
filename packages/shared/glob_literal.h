#pragma once

#include <cstring>
#include <string>

// A pattern for glob() that matches only this path.
inline std::string glob_literal(const std::string &path) {
    std::string pattern;
    for (char sign : path) {
        if (strchr("\\*?[", sign)) pattern += '\\';
        pattern += sign;
    }
    return pattern;
}
