package:
  name: rocm-upstream-tests
  version: ${{ rocblas_tests_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_tests_sha256 }}
    sha256: ${{ rocblas_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocblas_tests_data_sha256 }}
    sha256: ${{ rocblas_tests_data_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblas_tests_sha256 }}
    sha256: ${{ hipblas_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblas_tests_data_sha256 }}
    sha256: ${{ hipblas_tests_data_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblaslt_tests_sha256 }}
    sha256: ${{ hipblaslt_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipblaslt_tests_data_sha256 }}
    sha256: ${{ hipblaslt_tests_data_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsolver_tests_sha256 }}
    sha256: ${{ rocsolver_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipsolver_tests_sha256 }}
    sha256: ${{ hipsolver_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipsolver_tests_data_sha256 }}
    sha256: ${{ hipsolver_tests_data_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsparse_tests_sha256 }}
    sha256: ${{ rocsparse_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsparse_tests_data_sha256 }}
    sha256: ${{ rocsparse_tests_data_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipsparse_tests_sha256 }}
    sha256: ${{ hipsparse_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocfft_tests_sha256 }}
    sha256: ${{ rocfft_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipfft_tests_sha256 }}
    sha256: ${{ hipfft_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocrand_tests_sha256 }}
    sha256: ${{ rocrand_tests_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hiprand_tests_sha256 }}
    sha256: ${{ hiprand_tests_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - '"$BUILD_PREFIX/bin/python" -I "$RECIPE_DIR/install.py"'
    - repack self-test --binaries "libexec/rocm/*/*-test" "libexec/rocm/*/test_*"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-runtime-amd
    - hipblas
    - hipblaslt
    - hipfft
    - hiprand
    - hipsolver
    - hipsparse
    - rocblas
    - rocfft
    - rocm-compat
    - rocm-smi
    - rocrand
    - rocsolver
    - rocsparse
    - roctx
    - fftw * nompi_*
    - libsqlite
  run:
    - _openmp_mutex
    - libgcc
    - libgfortran5
    - libgomp
    - libopenblas
    - libstdcxx
    # Not under host, where its run export would replace GCC's OpenMP for the whole environment.
    - llvm-openmp
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-upstream-tests", exact=True) }}

tests:
  - package_contents:
      files:
        - libexec/rocm/rocblas/rocblas-test
        - libexec/rocm/rocblas/rocblas_gtest.data.gz
        - libexec/rocm/hipsolver/data/mat_20_60/*
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: AMD's own tests of the maths libraries, which `rocm-doctor verify` runs
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND BSD-3-Clause-Open-MPI AND BSL-1.0 AND NCSA
  license_file: licenses/
