package:
  name: rocm-libs-${{ gfx_target }}
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  host:
    # They export pins, exact for kernels, so that updating this package updates those.
    # Derived from variants/libraries.yaml.
    - roctx
    - rocblas-tensile-${{ gfx_target }}
    - hipblas
    - hipblas-common
    - if: rocm_version in ["7.2"]
      then: rocrand-${{ gfx_target }}
    - if: rocm_version in ["7.2"]
      then: hiprand
    - if: rocm_version in ["7.2"]
      then: rocsolver-${{ gfx_target }}
    - if: rocm_version in ["7.2"]
      then: hipsolver
    - rocsparse-${{ gfx_target }}
    - if: rocm_version in ["7.2"]
      then: hipsparse
    - rocfft-${{ gfx_target }}
    - if: rocm_version in ["7.2"]
      then: hipfft
    - if: rocm_version in ["7.2"] and gfx_target in ["gfx908", "gfx90a", "gfx1100", "gfx1101", "gfx1102", "gfx1151", "gfx1200", "gfx1201"]
      then: hipblaslt-${{ gfx_target }}
    - rocprim
    - hipcub
    - rocthrust
    # End of derived part.
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-libs-" ~ gfx_target, upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true
  - script:
      - test -f "$PREFIX/lib/hip-kernels/${{ gfx_target }}/librocsparse.pack"
      - test ! -e "$PREFIX/lib/libggml.so"

about:
  summary: Every maths library of ROCm, with the kernels for a ${{ gfx_target }} GPU
  license: BSD-3-Clause
  license_file: LICENSE
