context:
  targets: ${{ channel_targets }}

package:
  name: rocm-all-targets
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  number: ${{ build_number }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run:
    - rocm-version ${{ rocm_version }}.*
    # A recipe cannot loop, so this has an item for each target in variants/targets.yaml.
    - if: '"gfx1100" in targets'
      then: rocm-gfx1100
  run_exports:
    - ${{ pin_subpackage("rocm-all-targets", upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true

about:
  summary: The ROCm stack with the kernels of every target in the channel, for shared images
  license: BSD-3-Clause
  license_file: LICENSE
