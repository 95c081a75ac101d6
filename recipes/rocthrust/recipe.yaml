package:
  name: rocthrust
  version: ${{ rocthrust_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocthrust_sha256 }}
    sha256: ${{ rocthrust_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # For packages that compile the headers into their kernels.
    - mkdir -p "$PREFIX/share/licenses" && cp -r licenses "$PREFIX/share/licenses/$PKG_NAME"

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocprim
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocthrust", upper_bound="x.x") }}
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      include:
        - thrust/sort.h
      files:
        - share/cmake/rocthrust/rocthrust-config.cmake

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Thrust for AMD GPUs, as headers
  license: Apache-2.0 AND Apache-2.0 WITH LLVM-exception AND BSD-2-Clause AND BSD-3-Clause AND BSL-1.0 AND CC0-1.0 AND MIT
  license_file: licenses/
