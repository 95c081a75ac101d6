package:
  name: rocsparse
  version: ${{ rocsparse_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocsparse_sha256 }}
    sha256: ${{ rocsparse_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsparse_dev_sha256 }}
    sha256: ${{ rocsparse_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - >-
      repack split "lib/librocsparse.so.*" --source-id "$rocsparse_sha256"
      --stand-in hipGetDevicePropertiesR0600 hip_kernel_loader_origin
    - repack self-test --binaries "lib/librocsparse.so.?"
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
    - rocm-compat
    - roctx
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocsparse", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocsparse/rocsparse.h
      files:
        - lib/librocsparse.so.?
        - lib/cmake/rocsparse/rocsparse-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Sparse BLAS for AMD GPUs, host code only; the kernels are in rocsparse-<gfx>
  license: MIT
  license_file: licenses/
