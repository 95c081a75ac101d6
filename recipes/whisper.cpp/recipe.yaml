package:
  name: whisper.cpp
  version: ${{ whisper_cpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ pywhispercpp_sha256 }}.tar.gz
    sha256: ${{ pywhispercpp_sha256 }}
    patches:
      - patches/0001-say-why-a-model-runs-on-the-cpu.patch
      - patches/0002-do-not-crash-on-a-full-gpu.patch
      - patches/0003-refuse-a-truncated-model.patch
  - path: ../../packages/ggml-guard/whisper
    target_directory: whisper.cpp/src
  - path: ../../LICENSE
    target_directory: licenses
    file_name: rocm-stack
  - path: ../shared/compile.sh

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
    - ninja
    - repack
  host:
    - ggml
  run:
    - ggml-hip
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    # Its structures grow within a version.
    - ${{ pin_subpackage("whisper.cpp", exact=True) }}

tests:
  - package_contents:
      bin:
        - whisper-cli
        - whisper-quantize
        - whisper-server
      include:
        - whisper.h
      files:
        exists:
          - lib/libwhisper.so
        not_exists:
          - lib/libggml*
  - script:
      - rocm-doctor linkage
      - whisper-cli --help

about:
  homepage: https://github.com/ggml-org/whisper.cpp
  summary: Speech recognition in C and C++, with its tools, on the shared ggml
  license: MIT AND BSD-3-Clause AND Unlicense
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 3
