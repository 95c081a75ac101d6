#!/bin/bash
set -euo pipefail
# shellcheck source=packages/rocsolver-mends/compile.sh
source mends/compile.sh

origin=$GFX_TARGET target=(--gfx "$GFX_TARGET" --same-code "$SAME_CODE")
if [ "$ROCBLAS_FROM" != debian ]; then
    origin=$ROCBLAS_FROM target+=(--relabel "$ROCBLAS_FROM" --machine "$GFX_MACHINE")
fi
repack unpack debian --only "lib/librocsolver.so.*"
repack pack "lib/librocsolver.so.*" debian/lib/librocsolver.so.? "${target[@]}" --source-id "$SOURCE_ID"

# Relabelled like rocSOLVER's own code, so that the same overrides are safe for both.
compile_kernels kernels.o --offload-arch="$origin" --offload-device-only
repack pack "lib/librocsolver_mends.so.*" kernels.o "${target[@]}" --source-id "$mends_id"
# The device libraries are compiled into the kernels.
cp -r "$BUILD_PREFIX/share/licenses/rocm-device-libs" licenses/
repack self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/librocsolver*.pack"
