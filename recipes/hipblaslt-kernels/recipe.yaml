package:
  name: hipblaslt-${{ gfx_target }}
  version: ${{ hipblaslt_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblaslt_sha256 }}
    sha256: ${{ hipblaslt_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GFX_TARGET: ${{ gfx_target }}
    file: build.sh
  dynamic_linking:
    # These ELF files are GPU code.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hipblaslt
    # Derived from variants/libraries.yaml.
    - if: rocm_version in ["7.2"] and gfx_target in ["gfx1200", "gfx1201"]
      then: hipblaslt-base-${{ gfx_target }}
    # End of derived part.
  run:
    - ${{ pin_compatible("hipblaslt", exact=True) }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblaslt-" ~ gfx_target, exact=True) }}

tests:
  - package_contents:
      files:
        - lib/hipblaslt/library/TensileLibrary_SS_SS_*${{ gfx_target }}*.co
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: hipBLASLt's kernels, apart from those for 8-bit floats, for ${{ gfx_target }}
  license: MIT
  license_file: licenses/
