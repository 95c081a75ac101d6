package:
  name: hipblas-common
  version: ${{ hipblas_common_dev_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblas_common_dev_sha256 }}
    sha256: ${{ hipblas_common_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage

requirements:
  build:
    - debian-licenses
    - repack
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblas-common", upper_bound="x.x") }}
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      include:
        - hipblas-common/hipblas-common.h
      files:
        - "*/cmake/hipblas-common/hipblas-common-config.cmake"

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The types that hipBLAS and hipBLASLt share
  license: MIT
  license_file: licenses/
