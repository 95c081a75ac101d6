#!/bin/bash
set -euo pipefail

target=(--gfx "$GFX_TARGET")
[ "$ORIGIN" = debian ] || target+=(--relabel "$ORIGIN" --machine "$GFX_MACHINE")
repack unpack debian --only "lib/$LIBRARY.so.*"
repack pack "lib/$LIBRARY.so.*" "debian/lib/$LIBRARY.so."? "${target[@]}" \
    --source-id "$SOURCE_ID" --same-code "$SAME_CODE"
repack self-test --gfx "$GFX_TARGET" --files "lib/hip-kernels/$GFX_TARGET/$LIBRARY.pack"
