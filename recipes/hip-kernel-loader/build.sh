#!/bin/bash
set -euo pipefail

mkdir -p "$PREFIX/lib" "$PREFIX/libexec"
# Numbered like the HIP that it calls, so that each HIP in a process has its own loader.
hip=$(patchelf --print-soname "$PREFIX/lib/libamdhip64.so")
soname=libhip_kernel_loader.so.${hip##*.}
# nodelete: a library that is opened again finds its packs read.
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS -Wall -Wextra -Werror -fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__ \
    -shared -I. ./*.cpp ./*/*.cpp -lamdhip64 -l:librocm_compat.so.1 -ldeflate -lzstd \
    -Wl,-z,now,-z,nodelete,-soname,"$soname" -o "$PREFIX/lib/$soname"
ln -s "$soname" "$PREFIX/lib/libhip_kernel_loader.so"
install -D -m 644 -t "$PREFIX/include" hip_kernel_loader.h
# shellcheck disable=SC2086
"$CC" $CFLAGS $LDFLAGS -D_GNU_SOURCE -Wall -Wextra -Werror -rdynamic kernel_list.c \
    -o "$PREFIX/libexec/hip-kernel-list"
repack self-test --binaries "lib/$soname"
