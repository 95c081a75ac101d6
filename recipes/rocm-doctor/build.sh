#!/bin/bash
set -euo pipefail

find rocm_doctor \( -name '*.py' -o -name '*.json' \) -exec install -D -m 644 {} "$SP_DIR/{}" \;
# Not an entry point: those get an absolute shebang, which a move breaks.
install -D -m 755 "$RECIPE_DIR/rocm-doctor.sh" "$PREFIX/bin/rocm-doctor"
