# shellcheck shell=sh disable=SC2154  # the launcher has set prefix
# conda-forge's sysroot writes its path, with no quotes, into a file that clang reads by default.
# clang would split that at a space, and our own file names the sysroot too.
sysroot_file=$prefix/bin/x86_64-conda-linux-gnu.cfg sysroot_option=''
[ ! -f "$sysroot_file" ] || read -r sysroot_option < "$sysroot_file"
case $sysroot_option in --sysroot=*' '*) export CLANG_NO_DEFAULT_CONFIG=1 ;; esac
