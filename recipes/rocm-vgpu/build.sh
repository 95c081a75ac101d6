#!/bin/bash
set -euo pipefail

"$BUILD_PREFIX/bin/python" -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' \
    <targets.yaml >targets.json

cmake -G Ninja -S . -B build \
    -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$PREFIX" \
    -DTARGETS_JSON="$PWD/targets.json"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip

# The toolchain adds rpaths, and this library needs only glibc. The first command wipes their
# text, which conda would take for a prefix to rewrite.
library=$PREFIX/libexec/rocm-vgpu/librocm-vgpu.so
patchelf --set-rpath '' "$library"
patchelf --remove-rpath "$library"
