#!/bin/bash
# What the recipes that compile CuPy's sdist share, so that they agree.

# shellcheck disable=SC2154  # builders export the variant keys that a recipe uses
export CCACHE_DIR=$cache/ccache CCACHE_COMPILERCHECK='%compiler% --version' CCACHE_MAXSIZE=10G
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
# With relative paths, targets that share their code share one compile.
export CCACHE_BASEDIR=${SRC_DIR%/*}
ln -s "$PREFIX/include" rocm

# As in CuPy's own build.
cupy_flags=(
    -O2 -fPIC -std=c++17 -w -D_FORCE_INLINES=1 -DCUPY_USE_HIP=1 -D__HIP_PLATFORM_AMD__=1
    -D__HIP_PLATFORM_HCC__=1 -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_HIP
    -Icupy/_core/include -Icupy_backends
    -Irocm{/hipcub,,/hip,/rocrand,/hiprand,/hipblas,/rocsolver}
)

# compile_kernels FLAG...: one side, host or device, of each file with kernels, into objects/.
compile_kernels() {
    # Inputs of the compiler that ccache cannot see.
    cat "$BUILD_PREFIX/etc/hipcc/clang.cfg" "$BUILD_PREFIX"/amdgcn/bitcode/*.bc > hipcc-inputs
    mkdir objects patched
    cp -rL rocm/rocprim patched
    patch -p1 -d patched < ours/rocprim.patch
    printf '%s\n' cuda/cupy_cub cuda/cupy_thrust random/cupy_distributions |
        CCACHE_EXTRAFILES=$PWD/hipcc-inputs xargs -P "$CPU_COUNT" -I FILE \
            ccache hip-clang++ -Ipatched "${cupy_flags[@]}" -include hip_runtime.h "$@" \
            -x hip -c cupy/FILE.cu -o cupy/FILE.o
    mv cupy/*/cupy_*.o objects
    # Of what is compiled in.
    cp -r "$BUILD_PREFIX/share/licenses/rocm-device-libs" \
        "$PREFIX"/share/licenses/{rocprim,hipcub,rocthrust,rocrand} licenses/
}

mkdir -p licenses
cp LICENSE licenses/cupy
cp docs/source/license.rst licenses/cupy-others
