#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

mv ggml-hipblaslt.h ggml-strided-gemm.h vendor/llama.cpp/ggml/src/
# Only the host side is compiled. Each unit registers this in place of device code, and
# the splitter cuts it out as it would the real thing.
head -c 256 /dev/zero > no-device-code
flags="--offload-host-only -Xclang -fcuda-include-gpubinary -Xclang $PWD/no-device-code"
# Some chipsets and IOMMU settings corrupt direct copies between GPUs, with no error.
configure_hip OFF "$flags" -DGGML_CUDA_NO_PEER_COPY=ON
cmake --build build --target ggml-hip
"$STRIP" --strip-unneeded build/bin/libggml-hip.so -o "$PREFIX/lib/libggml-hip.so"
repack bind-to-ours lib/libggml-hip.so
repack split lib/libggml-hip.so --source-id "$SOURCE_ID"
repack self-test --binaries lib/libggml-hip.so
