#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

if [ "$GGML_FROM" = source ]; then
    # clang 21 crashes on CDNA's gated delta net: docs/compile.md, "A fault of clang 21".
    if [[ $GFX_TARGET =~ ^gfx(908|90a|942)$ && $(hip-clang++ -dumpversion) == 21.* ]]; then
        GGML_KERNEL_FLAGS+=" -fno-elide-constructors"
    fi
    configure_hip_kernels "$GFX_TARGET"
    # The objects, in the order that the host library was linked in.
    mapfile -t objects < <(ninja -C build -t query bin/libggml-hip.so | grep -o '[^ ]*\.cu\.o$')
    ninja -C build -j "$CPU_COUNT" "${objects[@]}"
    code=("${objects[@]/#/build/}")
else
    code=("$PREFIX/lib/hip-kernels/$GGML_FROM/libggml-hip.pack")
    code+=(--relabel "$GGML_FROM" --machine "$GFX_MACHINE")
fi
repack pack lib/libggml-hip.so "${code[@]}" --gfx "$GFX_TARGET" --source-id "$SOURCE_ID" \
    --same-code "$SAME_CODE"
# The device libraries are compiled into the kernels.
cp -r "$BUILD_PREFIX/share/licenses/rocm-device-libs" licenses/
repack self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/libggml-hip.pack"
