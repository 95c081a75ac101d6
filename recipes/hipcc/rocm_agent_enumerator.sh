#!/bin/sh
# CMake and other build systems ask this what to compile for. The answer is the installed targets,
# so that a build needs no GPU; with none installed, it is this machine's GPUs.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
found=''
for pack in "$prefix"/lib/hip-kernels/*/librocblas.pack; do
    [ -e "$pack" ] || continue
    found=${pack%/*}
    echo "${found##*/}"
done
[ "$found" ] || "$prefix/bin/amdgpu-arch" 2> /dev/null || true
