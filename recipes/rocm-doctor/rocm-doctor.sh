#!/bin/sh
# Runs the python beside this file, so that the environment can move. The file may itself be a
# link into a package cache, so links are followed only until one lies in an environment.
self=$0
while :; do
    case $self in
        */*) bin=${self%/*} ;;
        *) bin=. ;;
    esac
    if [ ! -L "$self" ] || { [ -x "$bin/python" ] && [ -d "$bin/../share/rocm-stack" ]; }; then
        break
    fi
    target=$(command -p readlink -- "$self") || break
    case $target in
        /*) self=$target ;;
        *) self=$bin/$target ;;
    esac
done
if [ ! -x "$bin/python" ]; then
    printf '%s\n' "$bin/python is missing." "Fix: conda install --force-reinstall python" >&2
    exit 1
fi
prefix=$(CDPATH='' cd -P -- "$bin/.." && pwd) || exit 1
exec "$prefix/bin/python" -I -m rocm_doctor --prefix "$prefix" "$@"
