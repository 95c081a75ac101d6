#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

# clang writes no dependency file for the device side, and ccache keeps no compile that lacks
# a file that was asked for.
echo 'unset(CMAKE_DEPFILE_FLAGS_HIP)' > no-depfile.cmake
# Recent clang unrolls less than these kernels were tuned for, which costs up to 3x.
configure_hip "$GFX_TARGET" "--offload-device-only -mllvm --amdgpu-unroll-threshold-local=600" \
    -DCMAKE_USER_MAKE_RULES_OVERRIDE_HIP="$PWD/no-depfile.cmake"
# The objects, in the order that the host library was linked in.
mapfile -t objects < <(ninja -C build -t query bin/libggml-hip.so | grep -o '[^ ]*\.cu\.o$')
ninja -C build -j "$CPU_COUNT" "${objects[@]}"
python -m helpers pack lib/libggml-hip.so "${objects[@]/#/build/}" \
    --gfx "$GFX_TARGET" --source-id "$SOURCE_ID"
# The device libraries are compiled into the kernels.
cp -r "$BUILD_PREFIX/share/licenses/rocm-device-libs" licenses/
python -m helpers self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/libggml-hip.pack"
