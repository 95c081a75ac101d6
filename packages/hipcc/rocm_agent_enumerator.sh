# shellcheck shell=sh disable=SC2154  # the launcher has set prefix
# CMake and other build systems ask this what to compile for. The answer is the installed targets,
# so that a build needs no GPU; with none installed, it is this machine's GPUs.
found='' IFS=' ,;'
set -f
for target in ${HCC_AMDGPU_TARGET-}; do
    [ ! "$target" ] || { found=yes && echo "$target"; }
done
[ ! "$found" ] || exit 0
set +f
for pack in "$prefix"/lib/hip-kernels/*/*.pack; do
    folder=${pack%/*}
    [ -e "$pack" ] && [ "$folder" != "$found" ] || continue
    found=$folder
    echo "${folder##*/}"
done
[ "$found" ] || "$prefix/bin/amdgpu-arch" 2> /dev/null || true
