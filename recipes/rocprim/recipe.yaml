package:
  name: rocprim
  version: ${{ rocprim_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocprim_sha256 }}
    sha256: ${{ rocprim_sha256 }}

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
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocprim", upper_bound="x.x") }}
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      include:
        - rocprim/rocprim.hpp
      files:
        - share/cmake/rocprim/rocprim-config.cmake

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Headers of parallel primitives for AMD GPUs
  license: MIT AND BSD-3-Clause
  license_file: licenses/
