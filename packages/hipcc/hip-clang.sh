# shellcheck shell=sh disable=SC2154  # the launcher has set prefix and clang
# clang, set up to find HIP in this environment, and to link to it.
# shellcheck source=packages/hipcc/default-config.sh
. "$prefix/libexec/hipcc/default-config.sh"
hip='' chosen='' links=yes for_gpu='' hip_link='' relocatable='' lto='' previous=''
note() {
    for word; do
        case $word in
            hip) [ "$previous" != -x ] || hip=yes ;;
            -xhip | *.hip) hip=yes ;;
            --hip-link) hip_link=yes ;;
            -fgpu-rdc) relocatable=yes ;;
            -flto | -flto=*) lto=yes ;;
            --offload-arch* | --cuda-gpu-arch* | --offload-host-only | --cuda-host-only) chosen=yes ;;
            -c | -E | -S | -M | -MM | -fsyntax-only | --version | --help | -dump* | *-print-*) links='' ;;
            --offload-device-only | --cuda-device-only | --precompile) links='' ;;
            c-header | c++-header | -xc-header | -xc++-header) links='' ;;
            *.pch | *.gch) [ "$previous" != -o ] || links='' ;;
            --target=amdgcn* | amdgcn-amd-* | amdgcn-- | amdgcn) for_gpu=yes ;;
        esac
        previous=$word
    done
}
set -f
note "$@"
for argument; do
    # shellcheck disable=SC2046  # a response file is a list of words
    case $argument in
        @?*) [ ! -f "${argument#@}" ] || note $(command -p tr -d "\"'\r" < "${argument#@}") ;;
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

# GNU ld has no plugin here for clang's bitcode.
[ "$links$lto" != yesyes ] || set -- -fuse-ld=lld "$@"

# In a package's build, the program is for the host environment, and the flags are meant for GCC.
runs_in=${HIPCC_HOST_PREFIX:-$prefix}
[ "$runs_in" = "$prefix" ] || set -- -Wno-ignored-optimization-argument "$@"
set -- --start-no-unused-arguments -isystem "$runs_in/include" --end-no-unused-arguments "$@"
# Last, so that a project's own libraries win over ours of the same name, such as libggml. An
# older sysroot lacks symbols that our libraries import, and keeps threads and dlopen apart.
if [ "$links" ]; then
    set -- "$@" --start-no-unused-arguments -L"$runs_in/lib" -L"$prefix/lib" \
        -Xlinker -rpath-link -Xlinker "$runs_in/lib:$prefix/lib" \
        -Xlinker -rpath -Xlinker "$runs_in/lib" -Wl,--disable-new-dtags,--allow-shlib-undefined \
        -Wl,--push-state,--as-needed,-lpthread,-ldl,-lrt,--pop-state --end-no-unused-arguments
fi
exec "$prefix/bin/$clang" --config="$prefix/etc/hipcc/clang.cfg" "$@"
