#!/bin/bash
set -euo pipefail

origin=$GFX_TARGET target=(--gfx "$GFX_TARGET")
if [ "$ROCBLAS_FROM" != debian ]; then
    origin=$ROCBLAS_FROM target+=(--relabel "$ROCBLAS_FROM" --machine "$GFX_MACHINE")
fi
repack unpack debian --only "lib/librocblas.so.*" \
    "lib/rocblas/*/library/*${origin}[.-]*" "lib/rocblas/*/library/TensileLibrary_lazy_*"
repack tensile debian "${target[@]}"
repack pack "lib/librocblas.so.*" debian/lib/librocblas.so.? "${target[@]}" \
    --source-id "$SOURCE_ID" --same-code "$SAME_CODE"
repack self-test --gfx "$GFX_TARGET" \
    --files "lib/rocblas/*/library/*${GFX_TARGET}[.-]*" "lib/hip-kernels/$GFX_TARGET/*"
