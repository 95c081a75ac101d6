#!/bin/bash
set -euo pipefail

installed() { find "$PREFIX/lib/hipblaslt" -name "*${GFX_TARGET}[.-]*" -printf 'lib/hipblaslt/%P\n' | sort; }

# Where the target has a hipblaslt-base-<gfx>, that holds some of its files.
installed > base
mapfile -t in_base < base
repack repackage --only "lib/hipblaslt/*${GFX_TARGET}[.-]*" --skip "*/TensileLibrary_[BF]8*" "${in_base[@]}"
mapfile -t own < <(installed | comm -23 - base)
repack self-test --gfx "$GFX_TARGET" --files "${own[@]}"
