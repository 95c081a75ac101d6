#!/bin/bash
set -euo pipefail
# shellcheck source=packages/rocsolver-mends/compile.sh
source mends/compile.sh

repack repackage
# A pin on fmt 11 would keep out whatever conda-forge has built with a later one.
repack private-fmt "lib/librocsolver.so.*"

# The library that replaces the kernels with races. It is split too, so it needs no device code here.
hip=$(patchelf --print-soname "$PREFIX/lib/libamdhip64.so")
soname=librocsolver_mends.so.${hip##*.}
head -c 512 /dev/zero > no-device-code
compile_kernels kernels.o --offload-arch=gfx1100 --offload-host-only \
    -Xclang -fcuda-include-gpubinary -Xclang no-device-code
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS -std=c++17 -Wall -Wextra -Werror -fPIC -D__HIP_PLATFORM_AMD__ -shared -s \
    mends/launch.cpp kernels.o -lamdhip64 -lhip_kernel_loader -lrocblas \
    -Wl,-Bsymbolic,--build-id,-z,nodelete,-soname,"$soname" -o "$PREFIX/lib/$soname"
repack bind-to-ours "lib/$soname"
repack split "lib/$soname" --source-id "$mends_id"

rocsolver=$(realpath "$PREFIX"/lib/librocsolver.so.?)
patchelf --add-needed "$soname" "$rocsolver"
repack split "lib/librocsolver.so.*" --source-id "$SOURCE_ID" \
    --stand-in hipGetDevicePropertiesR0600 hip_kernel_loader_origin \
    --stand-in rocblas_is_device_memory_size_query rocsolver_mends_is_size_query \
    --stand-in __hipRegisterFunction rocsolver_mends_register \
    --stand-in hipLaunchKernel rocsolver_mends_launch
"$BUILD_PREFIX/bin/python" -c "import ctypes, sys; ctypes.CDLL(sys.argv[1]).rocsolver_mends_check()" "$rocsolver"
repack self-test --binaries "lib/librocsolver.so.?"
