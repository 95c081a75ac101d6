#!/bin/bash
set -euo pipefail

tensile_files="lib/rocblas/*/library/*${GFX_TARGET}[.-]*"
python -m helpers unpack debian --only "$tensile_files" "lib/librocblas.so.*"
cp -r debian/lib/rocblas "$PREFIX/lib/"
python -m helpers pack "lib/librocblas.so.*" debian/lib/librocblas.so.? \
    --gfx "$GFX_TARGET" --source-id "$SOURCE_ID"
python -m helpers self-test --gfx "$GFX_TARGET" \
    --files "$tensile_files" "lib/hip-kernels/$GFX_TARGET/librocblas.pack"
