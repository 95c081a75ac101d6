#!/bin/bash
set -euo pipefail

mkdir -p "$PREFIX/lib"
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS -Wall -Wextra -Werror -fPIC -fvisibility=hidden -shared ./*.cpp \
    -Wl,-soname,librocm_compat.so.1 -o "$PREFIX/lib/librocm_compat.so.1"
repack self-test --binaries lib/librocm_compat.so.1
