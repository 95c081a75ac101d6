#!/bin/bash
# What the recipes that compile llama.cpp's source share, so that they agree.

# shellcheck source=recipes/shared/compile.sh
source compile.sh

mkdir -p licenses
cp vendor/llama.cpp/LICENSE licenses/llama.cpp

# configure [CMAKE_OPTION...]
configure() {
    local users_options
    read -ra users_options <<< "${GGML_CMAKE_ARGS-}"
    # shellcheck disable=SC2086  # CMAKE_ARGS is a list of words
    cmake -S vendor/llama.cpp -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_PREFIX_PATH="$PREFIX" -DBUILD_SHARED_LIBS=ON -DLLAMA_BUILD_IS_DEV=OFF \
        -DGGML_BACKEND_DL=ON -DGGML_NATIVE=OFF -DGGML_CCACHE=OFF \
        -DLLAMA_BUILD_{COMMON,TOOLS,TESTS,EXAMPLES,APP}=OFF "$@" "${users_options[@]}"
}

# configure_hip TARGET FLAGS [CMAKE_OPTION...]: for one side of the HIP backend, host or device.
configure_hip() {
    # Inputs of the compiler that ccache cannot see.
    cat "$BUILD_PREFIX/etc/hipcc/clang.cfg" "$BUILD_PREFIX"/amdgcn/bitcode/*.bc > hipcc-inputs
    export CCACHE_EXTRAFILES=$PWD/hipcc-inputs ROCM_PATH=$PREFIX
    # FLAGS are for the release build alone: CMake's test programs need both sides.
    configure -DGGML_CPU=OFF -DGGML_HIP=ON -DGGML_HIP_GRAPHS=ON \
        -DCMAKE_HIP_COMPILER="$BUILD_PREFIX/bin/hip-clang++" -DCMAKE_HIP_ARCHITECTURES="$1" \
        -DCMAKE_HIP_FLAGS_RELEASE="-O3 -DNDEBUG $2" \
        -DCMAKE_MODULE_LINKER_FLAGS="$LDFLAGS -Wl,--build-id" "${@:3}"
    precompile_header
}

# Each of the backend's files starts with the same header, which is most of a small file's time.
precompile_header() {
    local unit=ggml/src/ggml-hip/CMakeFiles/ggml-hip.dir/__/ggml-cuda/acc.cu.o command
    command=$(ninja -C build -t commands -s $unit)
    command=${command#ccache }
    # ccache's preprocessor reads this file before clang's own header.
    printf '#include "%s"\n' __clang_hip_runtime_wrapper.h ggml-cuda/common.cuh > build/common.hip
    # With no time in it, ccache knows it again.
    (cd build && sh -c "${command%% -MD *} -S -Xclang -emit-pch -Xclang -fno-pch-timestamp \
        --no-gpu-bundle-output -x hip common.hip -o common.pch")
    sed -i "s| -x hip -c | -Xclang -include-pch -Xclang $PWD/build/common.pch&|" \
        build/CMakeFiles/rules.ninja
}

# kernel_flags TARGET: the compiler's, for the device side.
kernel_flags() {
    # ggml's host code counts gfx1011 as RDNA1, and its device code does not. Kernels would be
    # launched with fewer waves than they were compiled for, and skip part of each long row.
    local family=
    [ "$1" != gfx1011 ] || family=" -DRDNA1"
    # With clang's own threshold, 1000, some quantised matmuls spill 200 registers. CDNA's spill
    # few, and run more instructions when unrolled less.
    local unrolling="-mllvm --amdgpu-unroll-threshold-local=600"
    [[ $1 != gfx90[8a] && $1 != gfx942 ]] || unrolling=
    echo "--offload-device-only $unrolling ${GGML_KERNEL_FLAGS-}$family"
}

# configure_hip_kernels TARGET
configure_hip_kernels() {
    configure_hip "$1" "$(kernel_flags "$1")"
    # clang writes no dependency file for the device side. If one is asked for, ccache keeps
    # nothing and compiles every file twice.
    sed -i 's/ -MD -MT [^ ]* -MF [^ ]*//' build/CMakeFiles/rules.ninja
}
