#!/bin/bash
set -euo pipefail
cd "$RECIPE_DIR"

# program NAME SCRIPT [SED_COMMAND]
program() {
    sed "${3-}" "$2" | install -D -m 755 /dev/stdin "$PREFIX/bin/$1"
}

program hipcc hipcc.sh
program hipconfig hipconfig.sh
program hip-clang hip-clang.sh "s/@CLANG@/clang-$CLANG_VERSION/"
program hip-clang++ hip-clang.sh "s/@CLANG@/clang++-$CLANG_VERSION/"
program rocm_agent_enumerator rocm_agent_enumerator.sh
install -D -m 644 clang.cfg "$PREFIX/etc/hipcc/clang.cfg"
for change in activate deactivate; do
    install -D -m 644 "$change.sh" "$PREFIX/etc/conda/$change.d/hipcc.sh"
done
