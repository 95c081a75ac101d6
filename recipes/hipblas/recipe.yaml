context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: hipblas
  version: ${{ hipblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblas_sha256 }}
    sha256: ${{ hipblas_sha256 }}
    file_name: hipblas.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ hipblas_dev_sha256 }}
    sha256: ${{ hipblas_dev_sha256 }}
    file_name: hipblas_dev.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ hipblas_common_dev_sha256 }}
    sha256: ${{ hipblas_common_dev_sha256 }}
    file_name: hipblas_common_dev.deb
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
    - python -m helpers repackage
    # rocSOLVER is a 629 MB download that only the LAPACK functions need.
    - >-
      python -m helpers drop-dependency "lib/libhipblas.so.*" librocsolver
      --symbols "rocsolver_*" --stub rocm_compat_no_solver
    - python -m helpers self-test --binaries "lib/libhipblas.so.?"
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
    - rocblas
    - rocm-compat
  run:
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}
    - rocm-doctor
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblas", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipblas/hipblas.h
        - hipblas-common/hipblas-common.h
      files:
        - lib/libhipblas.so.?
        - lib/cmake/hipblas/hipblas-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable BLAS interface over rocBLAS, without its LAPACK functions
  license: MIT
  license_file: licenses/
