#!/bin/sh
# Compiles C++ and CUDA-named files as HIP, and links programs to this environment's runtime.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
if [ "$*" = --version ]; then
    echo "HIP version: $("$prefix/bin/hipconfig" --version)"
    exec "$prefix/bin/hip-clang++" --version
fi
previous=
for argument; do
    shift
    case $previous:$argument in
        -o:* | -MF:* | -MT:* | -include:* | *:-*) set -- "$@" "$argument" ;;
        *.cpp | *.cc | *.cxx | *.cu) set -- "$@" -x hip "$argument" -x none ;;
        *) set -- "$@" "$argument" ;;
    esac
    previous=$argument
done
exec "$prefix/bin/hip-clang++" -O3 -Qunused-arguments "$@" --hip-link
