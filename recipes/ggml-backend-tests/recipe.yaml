package:
  name: ggml-backend-tests
  version: ${{ ggml_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-leave-out-cases-above-a-size.patch
      - patches/0002-take-a-seed.patch
  - path: ../shared/compile.sh
  - path: ../shared/configure.sh

build:
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - repack
  host:
    - ggml
  run_exports:
    - ${{ pin_subpackage("ggml-backend-tests", exact=True) }}

tests:
  - package_contents:
      bin:
        - test-backend-ops
  - script:
      - rocm-doctor linkage
      - test-backend-ops -b CPU -o RMS_NORM --max-size 20000

about:
  homepage: https://github.com/ggml-org/ggml
  summary: ggml's own tests of a backend against the CPU, which `rocm-doctor verify` runs
  license: MIT
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 2
