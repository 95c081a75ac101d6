# One package for each target of each row of variants/libraries.yaml that names no other recipe.
package:
  name: ${{ library_package }}-${{ gfx_target }}
  version: ${{ library_version }}

source:
  - url: file://${{ cache }}/downloads/${{ library_sha256 }}
    sha256: ${{ library_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      LIBRARY: lib${{ library }}
      SOURCE_ID: ${{ library_sha256 }}
      GFX_TARGET: ${{ gfx_target }}
      GFX_MACHINE: ${{ gfx_machine | default("unused") }}
      # Debian builds its other libraries for the same targets as rocBLAS.
      ORIGIN: ${{ rocblas_from }}
      SAME_CODE: ${{ rocblas_same_code | default(gfx_target) }}
    file: build.sh

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - ${{ library }}
  run:
    - ${{ pin_compatible(library, exact=True) }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage(library_package ~ "-" ~ gfx_target, exact=True) }}

tests:
  - package_contents:
      files:
        - lib/hip-kernels/${{ gfx_target }}/lib${{ library }}.pack
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The kernel pack of ${{ library }} for ${{ gfx_target }}
  license: ${{ library_license }}
  license_file: licenses/
