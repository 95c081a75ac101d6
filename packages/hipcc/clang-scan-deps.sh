# shellcheck shell=sh disable=SC2154  # the launcher has set prefix and scanner
# CMake scans C++20 with this. It reads a compiler's command line, but never runs our script.
# shellcheck source=packages/hipcc/default-config.sh
. "$prefix/libexec/hipcc/default-config.sh"
previous=''
for argument; do
    shift
    set -- "$@" "$argument"
    case $previous:$argument in
        --:*/hipcc | --:*/hip-clang* | --:*/amdclang* | --:*/llvm/bin/clang*)
            set -- "$@" --config="$prefix/etc/hipcc/clang.cfg" -Qunused-arguments \
                -isystem "${HIPCC_HOST_PREFIX:-$prefix}/include"
            ;;
    esac
    previous=$argument
done
exec "$prefix/bin/$scanner" "$@"
