package:
  name: rocsolver
  version: ${{ rocsolver_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocsolver_sha256 }}
    sha256: ${{ rocsolver_sha256 }}
  - url: file://${{ cache }}/downloads/${{ fmt_sha256 }}
    sha256: ${{ fmt_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsolver_dev_sha256 }}
    sha256: ${{ rocsolver_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # A pin on fmt 11 would keep out whatever conda-forge has built with a later one.
    - repack private-fmt "lib/librocsolver.so.*"
    - >-
      repack split "lib/librocsolver.so.*" --source-id "$rocsolver_sha256"
      --stand-in hipGetDevicePropertiesR0600 hip_kernel_loader_origin
      --stand-in rocblas_is_device_memory_size_query hip_kernel_loader_is_size_query
    - repack self-test --binaries "lib/librocsolver.so.?"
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
    - rocblas
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocsolver", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocsolver/rocsolver.h
      files:
        - lib/librocsolver.so.?
        - lib/cmake/rocsolver/rocsolver-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: LAPACK for AMD GPUs, host code only; the kernels are in rocsolver-<gfx>
  license: BSD-2-Clause AND BSD-3-Clause AND MIT
  license_file: licenses/
