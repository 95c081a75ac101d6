#!/bin/bash
# What the recipes that compile the ggml family share.

# Compiles are cached by source, headers, flags and compiler alone, so that a change to
# anything else in the stack, or an interruption, never repeats them.
# shellcheck disable=SC2154  # builders export the variant keys that a recipe uses
export CCACHE_DIR=$cache/ccache
export CCACHE_COMPILERCHECK='%compiler% --version' CCACHE_MAXSIZE=10G
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,pch_defines,time_macros
export CMAKE_{C,CXX,HIP}_COMPILER_LAUNCHER=ccache
export CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
# The sdist is no git checkout, but the folder around the build may be one.
export GIT_CEILING_DIRECTORIES=$SRC_DIR

# never_symlink PROGRAM...
# A program finds its libraries from its real path, so it must never be a symlink into a
# package cache. Clients always copy a file that holds the prefix; always_copy_files would
# say it better, but makes micromamba --always-softlink fail.
never_symlink() {
    printf '%s\0' "$PREFIX" > prefix
    for program in "$@"; do
        "$OBJCOPY" --add-section .conda_prefix=prefix "$program"
    done
}
