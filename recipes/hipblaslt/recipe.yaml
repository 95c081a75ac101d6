package:
  name: hipblaslt
  version: ${{ hipblaslt_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblaslt_dev_sha256 }}
    sha256: ${{ hipblaslt_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --skip "*origami*"
    # Its headers include HIP's, and its target is the only one that does not say so.
    - >-
      printf '%s\n' 'find_dependency(hip)'
      'set_property(TARGET roc::hipblaslt APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)'
      >> "$PREFIX/lib/cmake/hipblaslt/hipblaslt-config.cmake"
    - repack self-test

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hipblas-common
    - libhipblaslt
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblaslt", upper_bound="x.x") }}
    - libhipblaslt ${{ rocm_version }}.*

tests:
  - package_contents:
      include:
        - hipblaslt/hipblaslt.h
      files:
        - lib/libhipblaslt.so
        - lib/cmake/hipblaslt/hipblaslt-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: GEMM with fused operations, host code only; the kernels are in hipblaslt-<gfx>
  license: MIT
  license_file: licenses/
