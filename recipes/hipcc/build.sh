#!/bin/bash
set -euo pipefail

install -D -m 644 "$RECIPE_DIR/clang.cfg" "$PREFIX/etc/hipcc/clang.cfg"
install -D -m 755 "$RECIPE_DIR/hipcc.sh" "$PREFIX/bin/hipcc"
sed "s/@CLANG_VERSION@/$CLANG_VERSION/" "$RECIPE_DIR/hip-clang++.sh" > "$PREFIX/bin/hip-clang++"
chmod 755 "$PREFIX/bin/hip-clang++"
