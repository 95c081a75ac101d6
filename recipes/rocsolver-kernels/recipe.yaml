package:
  name: rocsolver-${{ gfx_target }}
  version: ${{ rocsolver_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocsolver_sha256 }}
    sha256: ${{ rocsolver_sha256 }}
  - path: ../../packages/rocsolver-mends
    target_directory: mends
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GFX_TARGET: ${{ gfx_target }}
      GFX_MACHINE: ${{ gfx_machine | default("unused") }}
      ROCBLAS_FROM: ${{ rocblas_from }}
      SAME_CODE: ${{ rocblas_same_code | default(gfx_target) }}
      SOURCE_ID: ${{ rocsolver_sha256 }}
    file: build.sh

requirements:
  build:
    - debian-licenses
    - hipcc
    - repack
  host:
    - hip-devel
    - rocsolver
  run:
    - ${{ pin_compatible("rocsolver", exact=True) }}
    - rocblas-tensile-${{ gfx_target }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocsolver-" ~ gfx_target, exact=True) }}

tests:
  - package_contents:
      files:
        - lib/hip-kernels/${{ gfx_target }}/librocsolver.pack
        - lib/hip-kernels/${{ gfx_target }}/librocsolver_mends.pack
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The kernel packs of rocSOLVER for ${{ gfx_target }}
  license: BSD-2-Clause AND BSD-3-Clause AND MIT AND NCSA AND SunPro
  license_file:
    - LICENSE
    - licenses/
