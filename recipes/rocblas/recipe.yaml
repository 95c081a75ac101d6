context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: rocblas
  version: ${{ rocblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_sha256 }}
    sha256: ${{ rocblas_sha256 }}
    file_name: rocblas.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ rocblas_dev_sha256 }}
    sha256: ${{ rocblas_dev_sha256 }}
    file_name: rocblas_dev.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ roctx_sha256 }}
    sha256: ${{ roctx_sha256 }}
    file_name: roctx.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ licenses_sha256 }}
    sha256: ${{ licenses_sha256 }}
    file_name: common-licenses.deb
  - path: ../../packages/repack/repack
    target_directory: helpers

build:
  number: ${{ build_number }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      DEB_CACHE: ${{ cache }}/debs
    content:
      - python -m helpers repackage --skip "lib/rocblas/*"
      - >-
        python -m helpers split "lib/librocblas.so.*" --tensile
        --package rocblas-tensile --source-id "$rocblas_sha256"
      - python -m helpers self-test --binaries "lib/librocblas.so.?" "lib/libroctx64.so.?"
  dynamic_linking:
    # The helper has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - python
    - python-debian
    - zstandard
    - patchelf >=0.18
  host:
    - hip-kernel-loader
    - hip-runtime-amd
    - rocm-compat
  run:
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}
    - rocm-doctor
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
