package:
  name: hipblas
  version: ${{ hipblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblas_sha256 }}
    sha256: ${{ hipblas_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblas_dev_sha256 }}
    sha256: ${{ hipblas_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # The name that hipify-perl writes.
    - echo '#include "hipblas/hipblas.h"' > "$PREFIX/include/hipblas.h"
    # Only the LAPACK functions need rocSOLVER. Debian builds 6.4 without them.
    - if: rocm_version != "6.4"
      then:
        - repack weaken "lib/libhipblas.so.*" "rocsolver_*" --unlink librocsolver.so.0
        - repack stand-in "lib/libhipblas.so.*" rocm_compat_on_load rocm_compat_on_hipblas_load
    - repack self-test --binaries "lib/libhipblas.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hipblas-common
    - rocblas
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblas", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipblas/hipblas.h
      files:
        - lib/libhipblas.so.?
        - lib/cmake/hipblas/hipblas-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable BLAS interface over rocBLAS
  license: MIT
  license_file: licenses/
