package:
  name: llama.cpp
  version: ${{ llama_cpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-say-why-a-model-runs-on-the-cpu.patch
      - patches/0002-say-why-attention-runs-on-the-cpu.patch
      - patches/0003-find-the-certificates-after-a-move.patch
  - path: ../../packages/ggml-guard/llama
    target_directory: vendor/llama.cpp/src/guard
  - path: ../../LICENSE
    target_directory: licenses
    file_name: rocm-stack
  - path: ../shared/compile.sh
  - path: ../shared/configure.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - llama.cpp-page ==${{ llama_cpp_version }}
    - ninja
    - repack
  host:
    - ggml
    - openssl
  run:
    - ggml-hip
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    # Its ABI changes within a version.
    - ${{ pin_subpackage("llama.cpp", exact=True) }}

tests:
  - package_contents:
      bin:
        - ggml-rpc-server
        - llama
        - llama-bench
        - llama-cli
        - llama-quantize
        - llama-server
      include:
        - llama.h
      files:
        exists:
          - lib/libllama.so
          - lib/libmtmd.so
        not_exists:
          - lib/libggml*
  - script:
      - rocm-doctor linkage
      - llama-cli --version
      - rpc-server --help

about:
  homepage: https://github.com/ggml-org/llama.cpp
  summary: LLM inference in C and C++, with its tools, on the shared ggml
  # The last four are the web page's. Its logo's owner lets packages carry it: see BRAND-USAGE.md.
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND Unlicense AND Apache-2.0 AND ISC AND OFL-1.1 AND CC-BY-NC-4.0
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 11
  # It saves a tenth of the download or more, in seconds.
  zstd_level: 22
