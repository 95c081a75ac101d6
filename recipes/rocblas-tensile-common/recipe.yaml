context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: rocblas-tensile-common
  version: ${{ rocblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_sha256 }}
    sha256: ${{ rocblas_sha256 }}
    file_name: rocblas.deb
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
      - python -m helpers repackage --only "lib/rocblas/*/library/*_fallback.dat"
      - python -m helpers self-test --files "lib/rocblas/*/library/*_fallback.dat"

requirements:
  build:
    - python
    - python-debian
    - zstandard
    - patchelf >=0.18
  run:
    - rocm-doctor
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
