package:
  name: hipblaslt
  version: ${{ hipblaslt_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblaslt_sha256 }}
    sha256: ${{ hipblaslt_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblaslt_dev_sha256 }}
    sha256: ${{ hipblaslt_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --skip "lib/hipblaslt/*gfx*" "*origami*"
    # Its headers include HIP's, and its target is the only one that does not say so.
    - >-
      printf '%s\n' 'find_dependency(hip)'
      'set_property(TARGET roc::hipblaslt APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)'
      >> "$PREFIX/lib/cmake/hipblaslt/hipblaslt-config.cmake"
    - repack ignore "lib/libhipblaslt.so.*" HIPBLASLT_TENSILE_LIBPATH HIPBLASLT_EXT_OP_LIBRARY_PATH
    - repack hipblaslt "lib/libhipblaslt.so.*"
    - repack self-test --binaries "lib/libhipblaslt.so.?" --files "lib/hipblaslt/library/*"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-kernel-loader
    - hip-runtime-amd
    - hipblas-common
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblaslt", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipblaslt/hipblaslt.h
      files:
        - lib/libhipblaslt.so.?
        - lib/cmake/hipblaslt/hipblaslt-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: GEMM with fused operations, host code only; the kernels are in hipblaslt-<gfx>
  license: MIT
  license_file: licenses/
