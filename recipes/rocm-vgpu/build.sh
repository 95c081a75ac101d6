#!/bin/bash
set -euo pipefail

"$BUILD_PREFIX/bin/python" -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' \
    <targets.yaml >targets.json

# The toolchain's flags add an rpath into the prefix, where this library needs nothing.
export LDFLAGS="-Wl,--as-needed -Wl,--gc-sections"

cmake -G Ninja -S . -B build \
    -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$PREFIX" \
    -DTARGETS_JSON="$PWD/targets.json"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
