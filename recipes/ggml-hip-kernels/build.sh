#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

# Recent clang unrolls less than these kernels were tuned for, which costs up to 3x.
configure_hip "$GFX_TARGET" "--offload-device-only -mllvm --amdgpu-unroll-threshold-local=600"
# clang writes no dependency file for the device side. If one is asked for, ccache keeps nothing
# and compiles every file twice.
sed -i 's/ -MD -MT [^ ]* -MF [^ ]*//' build/CMakeFiles/rules.ninja
# The objects, in the order that the host library was linked in.
mapfile -t objects < <(ninja -C build -t query bin/libggml-hip.so | grep -o '[^ ]*\.cu\.o$')
ninja -C build -j "$CPU_COUNT" "${objects[@]}"
python -m helpers pack lib/libggml-hip.so "${objects[@]/#/build/}" \
    --gfx "$GFX_TARGET" --source-id "$SOURCE_ID"
# The device libraries are compiled into the kernels.
cp -r "$BUILD_PREFIX/share/licenses/rocm-device-libs" licenses/
python -m helpers self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/libggml-hip.pack"
