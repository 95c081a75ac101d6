package:
  name: cupy-${{ gfx_target }}
  version: ${{ cupy_version }}

source:
  - url: file://${{ cache }}/downloads/${{ cupy_sha256 }}.tar.gz
    sha256: ${{ cupy_sha256 }}
  - path: ../../packages/cupy/native
    target_directory: ours

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GFX_TARGET: ${{ gfx_target }}
      GFX_MACHINE: ${{ gfx_machine | default("unused") }}
      ROCBLAS_FROM: ${{ rocblas_from }}
      SAME_CODE: ${{ rocblas_same_code | default(gfx_target) }}
      SOURCE_ID: ${{ cupy_sha256 }}
    file: build.sh

requirements:
  build:
    # For its headers, which are those that the host side saw.
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - hipcc
    - patch
    - repack
  host:
    - cupy-hip
    - hip-devel
    - hipcub
    - hiprand
    - rocthrust
  run:
    # The build string keeps out conda-forge's, which is for CUDA.
    - cupy ==${{ cupy_version }} rocm${{ rocm_version | replace(".", "") }}_py*
    - rocfft-${{ gfx_target }}
    - rocrand-${{ gfx_target }}
    - rocsolver-${{ gfx_target }}
    - rocsparse-${{ gfx_target }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("cupy-" ~ gfx_target, exact=True) }}
  ignore_run_exports:
    from_package:
      # Only their headers are used.
      - hipcub
      - hiprand
      - rocthrust

tests:
  - package_contents:
      files:
        - lib/hip-kernels/${{ gfx_target }}/libcupy-hip.pack
  - script:
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://cupy.dev
  summary: CuPy for a ${{ gfx_target }} GPU, with its kernels and those of the libraries that it calls
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND BSL-1.0 AND Apache-2.0 AND Apache-2.0 WITH LLVM-exception AND NCSA AND SunPro
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 10
