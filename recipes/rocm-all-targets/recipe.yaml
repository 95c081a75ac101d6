context:
  targets: ${{ included_targets }}

package:
  name: rocm-all-targets
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run:
    - rocm-version ${{ rocm_version }}.*
    # Derived from variants/targets.yaml, since a recipe cannot loop.
    - if: '"gfx803" in targets'
      then: rocm-gfx803
    - if: '"gfx900" in targets'
      then: rocm-gfx900
    - if: '"gfx906" in targets'
      then: rocm-gfx906
    - if: '"gfx908" in targets'
      then: rocm-gfx908
    - if: '"gfx90a" in targets'
      then: rocm-gfx90a
    - if: '"gfx90c" in targets'
      then: rocm-gfx90c
    - if: '"gfx942" in targets'
      then: rocm-gfx942
    - if: '"gfx1010" in targets'
      then: rocm-gfx1010
    - if: '"gfx1011" in targets'
      then: rocm-gfx1011
    - if: '"gfx1012" in targets'
      then: rocm-gfx1012
    - if: '"gfx1030" in targets'
      then: rocm-gfx1030
    - if: '"gfx1031" in targets'
      then: rocm-gfx1031
    - if: '"gfx1032" in targets'
      then: rocm-gfx1032
    - if: '"gfx1033" in targets'
      then: rocm-gfx1033
    - if: '"gfx1034" in targets'
      then: rocm-gfx1034
    - if: '"gfx1035" in targets'
      then: rocm-gfx1035
    - if: '"gfx1036" in targets'
      then: rocm-gfx1036
    - if: '"gfx1100" in targets'
      then: rocm-gfx1100
    - if: '"gfx1101" in targets'
      then: rocm-gfx1101
    - if: '"gfx1102" in targets'
      then: rocm-gfx1102
    - if: '"gfx1103" in targets'
      then: rocm-gfx1103
    - if: '"gfx1150" in targets'
      then: rocm-gfx1150
    - if: '"gfx1151" in targets'
      then: rocm-gfx1151
    - if: '"gfx1152" in targets'
      then: rocm-gfx1152
    - if: '"gfx1153" in targets'
      then: rocm-gfx1153
    - if: '"gfx1200" in targets'
      then: rocm-gfx1200
    - if: '"gfx1201" in targets'
      then: rocm-gfx1201
    # End of derived part.
  run_exports:
    - ${{ pin_subpackage("rocm-all-targets", upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true

about:
  summary: The ROCm stack with the kernels of every target in the channel, for shared images
  license: BSD-3-Clause
  license_file: LICENSE
