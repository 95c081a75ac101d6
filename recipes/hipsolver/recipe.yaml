package:
  name: hipsolver
  version: ${{ hipsolver_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipsolver_sha256 }}
    sha256: ${{ hipsolver_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipsolver_dev_sha256 }}
    sha256: ${{ hipsolver_dev_sha256 }}
  # The CMake config insists on it.
  - url: file://${{ cache }}/downloads/${{ hipsolver_fortran_sha256 }}
    sha256: ${{ hipsolver_fortran_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - repack self-test --binaries "lib/libhipsolver*.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-runtime-amd
    - rocblas
    - rocm-compat
    - rocsolver
  run:
    # hipsolverSpCreate opens it, and without it fails with no message.
    - libcholmod
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipsolver", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipsolver/hipsolver.h
      files:
        - lib/libhipsolver.so.?
        - lib/cmake/hipsolver/hipsolver-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable LAPACK interface over rocSOLVER
  license: MIT
  license_file: licenses/
