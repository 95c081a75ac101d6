package:
  name: rocm-${{ gfx_target }}
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  host:
    # They export exact pins, so that updating this package updates the kernels.
    # Derived from variants/libraries.yaml.
    - rocblas-tensile-${{ gfx_target }}
    - ggml-hip-${{ gfx_target }}
    - if: rocm_version in ["7.2"] and gfx_target in ["gfx1200", "gfx1201"]
      then: hipblaslt-base-${{ gfx_target }}
    # End of derived part.
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-" ~ gfx_target, upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true
  - script:
      - test -f "$PREFIX/lib/hip-kernels/${{ gfx_target }}/librocblas.pack"
      - test -f "$PREFIX/lib/hip-kernels/${{ gfx_target }}/libggml-hip.pack"

about:
  summary: The ROCm stack with every kernel that a ${{ gfx_target }} GPU needs
  license: BSD-3-Clause
  license_file: LICENSE
