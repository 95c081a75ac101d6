#!/bin/sh
# Compiles C++ and CUDA-named files as HIP, and links programs to this environment's runtime.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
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
exec "$prefix/bin/hip-clang++" -O3 -Qunused-arguments "$@" --hip-link \
    -L"$prefix/lib" -Wl,--disable-new-dtags -Xlinker -rpath -Xlinker "$prefix/lib"
