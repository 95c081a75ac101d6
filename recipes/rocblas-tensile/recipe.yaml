package:
  name: rocblas-tensile-${{ gfx_target }}
  version: ${{ rocblas_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocblas_sha256 }}
    sha256: ${{ rocblas_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GFX_TARGET: ${{ gfx_target }}
      GFX_MACHINE: ${{ gfx_machine | default("unused") }}
      ROCBLAS_FROM: ${{ rocblas_from }}
      SAME_CODE: ${{ rocblas_same_code | default(gfx_target) }}
      SOURCE_ID: ${{ rocblas_sha256 }}
    file: build.sh
  dynamic_linking:
    # These ELF files are GPU code.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocblas
    - rocblas-tensile-common
  run:
    - ${{ pin_compatible("rocblas", exact=True) }}
    # The post-link matmul goes through it.
    - hipblas
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocblas-tensile-" ~ gfx_target, exact=True) }}

tests:
  - package_contents:
      files:
        - lib/hip-kernels/${{ gfx_target }}/librocblas.pack
        - lib/rocblas/*/library/TensileLibrary_lazy_${{ gfx_target }}.dat
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The Tensile files and the kernel pack of rocBLAS for ${{ gfx_target }}
  license: MIT AND BSD-3-Clause AND BSD-3-Clause-Open-MPI AND NCSA
  license_file: licenses/
