#!/bin/sh
# clang, set up to find HIP in the environment that holds this file, and to link to it.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
hip='' chosen='' links=yes
for argument; do
    case $argument in
        hip | -xhip | *.hip | --hip-link) hip=yes ;;
        --offload-arch* | --amdgpu-target* | --cuda-gpu-arch* | --offload-host-only) chosen=yes ;;
        -c | -E | -S | -M | -MM | -fsyntax-only | --version | --help | -dump* | *-print-*) links='' ;;
    esac
done
case $* in '' | -v) links='' ;; esac
if [ "$hip" ] && [ ! "$chosen" ]; then
    for target in $("$prefix/bin/rocm_agent_enumerator"); do
        set -- "--offload-arch=$target" "$@"
        chosen=yes
    done
    [ "$chosen" ] || printf '%s\n' >&2 \
        "warning: no GPU target is installed or present, so this code may not run on your GPU." \
        "Fix: conda install rocm-<gfx>, or pass --offload-arch=<gfx>"
fi
# Last, so that a project's own libraries win over ours of the same name, such as libggml.
if [ "$links" ]; then
    set -- "$@" --start-no-unused-arguments -L"$prefix/lib" -Wl,--disable-new-dtags \
        -Xlinker -rpath -Xlinker "$prefix/lib" --end-no-unused-arguments
fi
exec "$prefix/bin/@CLANG@" --config="$prefix/etc/hipcc/clang.cfg" "$@"
