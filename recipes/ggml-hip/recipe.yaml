package:
  name: ggml-hip
  version: ${{ ggml_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-leave-out-gpus-that-cannot-work.patch
      - patches/0002-free-nothing-once-hip-is-gone.patch
      - patches/0003-report-a-gpu-that-runs-out-of-memory.patch
      - patches/0004-keep-gemms-on-the-matrix-cores.patch
  - path: ggml-hipblaslt.h
  - path: ggml-strided-gemm.h
  - path: ../shared/compile.sh
  - path: ../shared/configure.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GGML_CMAKE_ARGS: ${{ ggml_cmake_args }}
      SOURCE_ID: ${{ llama_cpp_python_sha256 }}
    file: build.sh
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - ninja
    - hipcc
    - repack
  host:
    - ggml
    - hip-devel
    - hip-kernel-loader
    - hipblas
    - rocblas
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("ggml-hip", exact=True) }}

tests:
  - package_contents:
      files:
        exists:
          - lib/libggml-hip.so
        not_exists:
          - lib/hip-kernels/**
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ggml-org/ggml
  summary: The HIP backend of ggml, host code only; the kernels are in ggml-hip-<gfx>
  license: MIT
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 6
