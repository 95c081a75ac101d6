#!/bin/bash
set -euo pipefail
# shellcheck source=packages/cupy/native/compile.sh
source ours/compile.sh

# Relabelled as the libraries under it are, so that the same overrides are safe for all.
origin=$GFX_TARGET target=(--gfx "$GFX_TARGET" --same-code "$SAME_CODE")
if [ "$ROCBLAS_FROM" != debian ]; then
    origin=$ROCBLAS_FROM target+=(--relabel "$ROCBLAS_FROM" --machine "$GFX_MACHINE")
fi
# The local symbols, which nothing reads, would be half of the code's size.
compile_kernels --offload-arch="$origin" --offload-device-only -Xoffload-linker --discard-all
repack pack lib/libcupy-hip.so objects/*.o "${target[@]}" --source-id "$SOURCE_ID"
repack self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/libcupy-hip.pack"
