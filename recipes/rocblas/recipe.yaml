package:
  name: rocblas
  version: ${{ rocblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_sha256 }}
    sha256: ${{ rocblas_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocblas_dev_sha256 }}
    sha256: ${{ rocblas_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --skip "lib/rocblas/*"
    # The name that hipify-perl --roc writes.
    - echo '#include "rocblas/rocblas.h"' > "$PREFIX/include/rocblas.h"
    - repack split "lib/librocblas.so.*" --tensile --alone --source-id "$rocblas_sha256"
    - repack self-test --binaries "lib/librocblas.so.?"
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
    - ${{ pin_subpackage("rocblas", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocblas/rocblas.h
      files:
        exists:
          - lib/librocblas.so.?
          - lib/cmake/rocblas/rocblas-config.cmake
        not_exists:
          - lib/rocblas/**
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: BLAS for AMD GPUs, host code only; the kernels are in rocblas-tensile-<gfx>
  license: MIT AND BSD-3-Clause AND BSD-3-Clause-Open-MPI AND NCSA
  license_file: licenses/
