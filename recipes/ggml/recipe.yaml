package:
  name: ggml
  version: ${{ ggml_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-load-backends-from-beside-libggml.patch
      - patches/0002-report-a-backend-that-fails-to-load.patch
      - patches/0003-keep-the-devices-until-the-process-ends.patch
      - patches/0004-build-fewer-cpu-backends.patch
      - patches/0005-say-why-a-program-runs-on-the-cpu.patch
      - patches/0006-do-not-crash-on-a-full-gpu.patch
      - patches/0007-ask-an-rpc-server-what-it-supports.patch
  - path: ../../packages/ggml-guard/ggml
    target_directory: vendor/llama.cpp/ggml/src/guard
  - path: ../../LICENSE
    target_directory: licenses
    file_name: rocm-stack
  - path: ../shared/compile.sh
  - path: ../shared/configure.sh

build:
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GGML_CMAKE_ARGS: ${{ ggml_cmake_args }}
    file: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - ninja
    - repack
  host:
    - libgomp
  run:
    - libgomp
  run_constraints:
    # conda-forge's builds of these ship their own libggml under the same paths.
    # A build on this ggml has a build string that starts with rocm.
    - whisper.cpp * rocm*
    # With the version, since their build strings for ROCm start as ours do.
    - llama.cpp ==${{ llama_cpp_version }} rocm*
  run_exports:
    # Its ABI changes within a version.
    - ${{ pin_subpackage("ggml", exact=True) }}

tests:
  - package_contents:
      include:
        - ggml.h
        - ggml-guard.h
      files:
        - lib/libggml.so
        - lib/libggml-base.so
        - lib/libggml-rpc.so
        - lib/libggml-cpu-x64.so
        - lib/libggml-cpu-sse42.so
        - lib/libggml-cpu-ivybridge.so
        - lib/libggml-cpu-haswell.so
        - lib/libggml-cpu-skylakex.so
        - lib/libggml-cpu-icelake.so
        - lib/libggml-cpu-alderlake.so
        - lib/libggml-cpu-zen4.so
        - lib/libggml-cpu-sapphirerapids.so
        - lib/cmake/ggml/ggml-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ggml-org/ggml
  summary: The tensor library of llama.cpp and whisper.cpp, with its CPU and RPC backends
  license: MIT AND BSD-3-Clause
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 7
  # It saves a tenth of the download or more, in seconds.
  zstd_level: 22
