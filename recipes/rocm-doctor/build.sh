#!/bin/bash
set -euo pipefail

install -D -m 644 -t "$SP_DIR/rocm_doctor" rocm_doctor/*.py rocm_doctor/targets.json
# Not an entry point: those get an absolute shebang, which a move breaks.
install -D -m 755 "$RECIPE_DIR/rocm-doctor.sh" "$PREFIX/bin/rocm-doctor"
