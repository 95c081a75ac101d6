package:
  name: rocblas-tensile-common
  version: ${{ rocblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_sha256 }}
    sha256: ${{ rocblas_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --only "lib/rocblas/*/library/*_fallback.dat"
    # Without this, very wide products are wrong on gfx12, which ROCm 6.4 lacks.
    - if: match(rocm_version, ">=7")
      then: repack limit-fallbacks
    - repack self-test --files "lib/rocblas/*/library/*_fallback.dat"

requirements:
  build:
    - debian-licenses
    - repack
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocblas-tensile-common", exact=True) }}

tests:
  - package_contents:
      files:
        exists:
          - lib/rocblas/*/library/*_fallback.dat
        not_exists:
          - lib/rocblas/**/*gfx*

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The Tensile files of rocBLAS that all GPU targets share
  license: MIT AND BSD-3-Clause AND BSD-3-Clause-Open-MPI AND NCSA
  license_file: licenses/
