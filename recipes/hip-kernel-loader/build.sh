#!/bin/bash
set -euo pipefail

compile() {
    # shellcheck disable=SC2086  # the flags are lists of words
    "$CC" $CFLAGS $LDFLAGS -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror "$@"
}

mkdir -p "$PREFIX/lib" "$PREFIX/libexec"
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS -Wall -Wextra -Werror -fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__ -c rocblas.cpp
# nodelete: HIP keeps reading the bundles after a library that used them is unloaded.
compile -shared -fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__ \
    loader.c library.c pack.c topology.c rocblas.o -lamdhip64 -lstdc++ -lzstd \
    -Wl,-z,nodelete,-soname,libhip_kernel_loader.so.1 -o "$PREFIX/lib/libhip_kernel_loader.so.1"
ln -s libhip_kernel_loader.so.1 "$PREFIX/lib/libhip_kernel_loader.so"
install -D -m 644 -t "$PREFIX/include" hip_kernel_loader.h
compile -rdynamic kernel_list.c -o "$PREFIX/libexec/hip-kernel-list"
python -m helpers self-test --binaries lib/libhip_kernel_loader.so.1
