#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

configure -DGGML_CPU_ALL_VARIANTS=ON -DGGML_RPC=ON -DGGML_RPC_RDMA=OFF
cmake --build build --target ggml
cmake --install build/ggml --strip
# Tinyblas has its own copyright holder, named only in its source.
sed '/^$/q' vendor/llama.cpp/ggml/src/ggml-cpu/llamafile/sgemm.cpp > licenses/tinyblas
repack self-test --binaries "lib/libggml*.so"
