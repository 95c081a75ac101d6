#!/bin/bash
set -euo pipefail
# shellcheck source=packages/cupy/native/compile.sh
source ours/compile.sh

# Only the host side is compiled. Each unit registers this in place of device code.
head -c 512 /dev/zero > no-device-code
compile_kernels --offload-arch=gfx1100 --offload-host-only \
    -Xclang -fcuda-include-gpubinary -Xclang no-device-code
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS -std=c++17 -Wall -Wextra -Werror -fPIC -shared -s ours/library.cpp \
    objects/*.o -lamdhip64 -lhip_kernel_loader \
    -Wl,-Bsymbolic,--build-id,--no-undefined,-z,nodelete,-soname,libcupy-hip.so \
    -o "$PREFIX/lib/libcupy-hip.so"
repack bind-to-ours lib/libcupy-hip.so
repack split lib/libcupy-hip.so --source-id "$SOURCE_ID" \
    --stand-in hipGetDevicePropertiesR0600 hip_kernel_loader_origin
repack self-test --binaries lib/libcupy-hip.so

# hipRTC needs these few of clang's own headers, and the package that has them brings all of LLVM.
mkdir -p "$PREFIX/lib/cupy-hip/include"
(cd "$BUILD_PREFIX"/lib/clang/*/include &&
    cp -r cuda_wrappers {,__}std*.h __clang_{cuda,hip}*.h {float,inttypes,iso646,limits,tgmath}.h \
        "$PREFIX/lib/cupy-hip/include" &&
    find . -maxdepth 1 -name '__float_*.h' -exec cp {} "$PREFIX/lib/cupy-hip/include" ';')
