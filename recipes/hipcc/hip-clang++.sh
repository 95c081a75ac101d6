#!/bin/sh
# clang, set up to find HIP in the environment that holds this file.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
exec "$prefix/bin/clang++-@CLANG_VERSION@" --config="$prefix/etc/hipcc/clang.cfg" "$@"
