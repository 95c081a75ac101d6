#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

cmake -G Ninja -S . -B build \
    -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$PREFIX"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
# shellcheck disable=SC2016  # the launcher expands these
install_launcher bin/rocm-vgpu libexec/rocm-vgpu \
    'exec "$prefix/bin/python" -I -S -B "$prefix/libexec/rocm-vgpu" "$@"'

cat > NOTICE << END
librocm-vgpu.so holds libstdc++ and libgcc of GCC $("$CXX" -dumpfullversion), as conda-forge builds them.
Their source code is that release's, at https://gcc.gnu.org/releases.html, with the patches in
https://github.com/conda-forge/ctng-compilers-feedstock.
END

# The toolchain adds rpaths, and this library needs only glibc. The first command wipes their
# text, which conda would take for a prefix to rewrite.
library=$PREFIX/libexec/rocm-vgpu/librocm-vgpu.so
patchelf --set-rpath '' "$library"
patchelf --remove-rpath "$library"
