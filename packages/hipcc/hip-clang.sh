# shellcheck shell=sh disable=SC2154  # the launcher has set prefix and clang
# clang, set up to find HIP in this environment, and to link to it.
hip='' chosen='' links=yes for_gpu='' hip_link='' relocatable=''
for argument; do
    case $argument in
        hip | -xhip | *.hip) hip=yes ;;
        --hip-link) hip_link=yes ;;
        -fgpu-rdc) relocatable=yes ;;
        --offload-arch* | --cuda-gpu-arch* | --offload-host-only | --cuda-host-only) chosen=yes ;;
        -c | -E | -S | -M | -MM | -fsyntax-only | --version | --help | -dump* | *-print-*) links='' ;;
        --offload-device-only | --cuda-device-only) links='' ;;
        --target=amdgcn* | amdgcn-amd-* | amdgcn-- | amdgcn) for_gpu=yes ;;
    esac
done
# clang's linker wrapper looks for a program named clang, and runs it for the GPU alone.
PATH=$prefix/lib/llvm/bin:$PATH
export PATH
[ ! "$for_gpu" ] || exec "$prefix/bin/$clang" --rocm-path="$prefix" -Qunused-arguments "$@"

case $* in '' | -v) links='' ;; esac
[ "$hip_link$relocatable" != yesyes ] || hip=yes
if [ "$hip" ] && [ ! "$chosen" ]; then
    for target in $("$prefix/bin/rocm_agent_enumerator"); do
        set -- "--offload-arch=$target" "$@"
        chosen=yes
    done
    [ "$chosen" ] || printf '%s\n' >&2 \
        "warning: no GPU target is installed or present, so this code may not run on your GPU." \
        "Fix: conda install rocm-<gfx>, or pass --offload-arch=<gfx>"
fi

# In a package's build, the program is for the host environment.
runs_in=${HIPCC_HOST_PREFIX:-$prefix} config=clang.cfg
if [ "$runs_in" != "$prefix" ]; then
    config=packaging.cfg
    set -- "$@" --start-no-unused-arguments -isystem "$runs_in/include" --end-no-unused-arguments
fi
# Last, so that a project's own libraries win over ours of the same name, such as libggml. An
# older sysroot lacks symbols that our libraries import, and keeps threads and dlopen apart.
if [ "$links" ]; then
    set -- "$@" --start-no-unused-arguments -L"$runs_in/lib" -L"$prefix/lib" \
        -Xlinker -rpath -Xlinker "$runs_in/lib" -Wl,--disable-new-dtags,--allow-shlib-undefined \
        -Wl,--push-state,--as-needed,-lpthread,-ldl,-lrt,--pop-state --end-no-unused-arguments
fi
exec "$prefix/bin/$clang" --config="$prefix/etc/hipcc/$config" "$@"
