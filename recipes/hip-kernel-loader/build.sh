#!/bin/bash
set -euo pipefail

compile() {
    # shellcheck disable=SC2086  # the flags are lists of words
    "$CC" $CFLAGS $LDFLAGS -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror "$@"
}

mkdir -p "$PREFIX/lib" "$PREFIX/libexec"
# Numbered like the HIP that it calls, so that each HIP in a process has its own loader.
hip=$(patchelf --print-soname "$PREFIX/lib/libamdhip64.so")
soname=libhip_kernel_loader.so.${hip##*.}
library_flags=(-fPIC -fvisibility=hidden -D__HIP_PLATFORM_AMD__)
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS -Wall -Wextra -Werror "${library_flags[@]}" -c ./*.cpp
# nodelete: HIP keeps reading the bundles after a library that used them is unloaded.
compile -shared "${library_flags[@]}" \
    loader.c labels.c library.c pack.c problem.c targets.c tensile_code.c tensile_folder.c \
    topology.c ./*.o \
    -lamdhip64 -l:librocm_compat.so.1 -lstdc++ -lzstd \
    -Wl,-z,now,-z,nodelete,-soname,"$soname" -o "$PREFIX/lib/$soname"
ln -s "$soname" "$PREFIX/lib/libhip_kernel_loader.so"
install -D -m 644 -t "$PREFIX/include" hip_kernel_loader.h
compile -rdynamic kernel_list.c -o "$PREFIX/libexec/hip-kernel-list"
python -m helpers self-test --binaries "lib/$soname"
