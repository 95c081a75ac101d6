#!/bin/bash
set -euo pipefail

mkdir -p "$PREFIX/lib"
flags=(-Wall -Wextra -Werror -fPIC -fvisibility=hidden)
# shellcheck disable=SC2086  # the flags are lists of words
"$CC" $CFLAGS "${flags[@]}" -c topology.c
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS "${flags[@]}" -shared ./*.cpp topology.o -lzstd \
    -Wl,-soname,librocm_compat.so.1 -o "$PREFIX/lib/librocm_compat.so.1"
python -m helpers self-test --binaries lib/librocm_compat.so.1
