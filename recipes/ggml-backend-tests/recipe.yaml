context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: ggml-backend-tests
  version: ${{ ggml_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-leave-out-cases-above-a-size.patch
  - path: ../shared/configure.sh
  - path: ../../packages/repack/repack
    target_directory: helpers

build:
  number: ${{ build_number }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      CCACHE_DIR: ${{ cache }}/ccache
    file: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - python
    - python-debian
    - zstandard
    - patchelf >=0.18
  host:
    - ggml
  run:
    - rocm-doctor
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
