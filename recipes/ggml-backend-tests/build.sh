#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

# Its time goes into ggml, and more optimisation would only slow this compile.
# shellcheck disable=SC2086  # the flags are lists of words
ccache "$CXX" $CXXFLAGS -std=c++17 -O1 -c vendor/llama.cpp/tests/test-backend-ops.cpp
mkdir -p "$PREFIX/bin"
program=$PREFIX/bin/test-backend-ops
# shellcheck disable=SC2086
"$CXX" $LDFLAGS -s -pthread test-backend-ops.o -lggml -lggml-base -o "$program"
never_symlink "$program"
repack self-test --binaries bin/test-backend-ops
