#!/bin/bash
# What the recipes of the host library and of its kernel packs share, so that they agree.

mends=$(dirname "${BASH_SOURCE[0]}")
# shellcheck disable=SC2034  # the recipes read it
mends_id=$(cat "$mends"/*.h "$mends/kernels.hip" | sha256sum | cut -d ' ' -f 1)

# compile_kernels OUTPUT FLAG...
compile_kernels() {
    hipcc -std=c++17 -O2 -Wall -Wextra -Werror -fPIC -isystem "$PREFIX/include" "${@:2}" \
        -c "$mends/kernels.hip" -o "$1"
}
