package:
  name: hipblaslt-base-${{ gfx_target }}
  version: ${{ hipblaslt_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblaslt_sha256 }}
    sha256: ${{ hipblaslt_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    # The index, the helper kernels, and the products of halves or bfloat16 into floats with A transposed.
    - >-
      repack repackage --only "*/TensileLibrary_lazy_${{ gfx_target }}.dat"
      "*/Kernels.so-000-${{ gfx_target }}.hsaco" "*/extop_${{ gfx_target }}.co"
      "*/TensileLibrary_HH_SH_*_Alik_Bljk_*_${{ gfx_target }}.*"
      "*/TensileLibrary_BB_SB_*_Alik_Bljk_*_${{ gfx_target }}.*"
    - repack self-test --gfx ${{ gfx_target }} --files "lib/hipblaslt/library/*${{ gfx_target }}.*"
  dynamic_linking:
    # These ELF files are GPU code.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - libhipblaslt
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipblaslt-base-" ~ gfx_target, exact=True) }}

tests:
  - package_contents:
      files:
        - lib/hipblaslt/library/TensileLibrary_lazy_${{ gfx_target }}.dat
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The kernels of hipBLASLt that ggml calls, for ${{ gfx_target }}
  license: MIT
  license_file: licenses/
