package:
  name: cupy-hip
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
      SOURCE_ID: ${{ cupy_sha256 }}
    file: build.sh
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - hipcc
    - patch
    - repack
  host:
    - hip-devel
    - hip-kernel-loader
    - hipcub
    - hiprand
    - rocm-compat
    - rocthrust
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("cupy-hip", exact=True) }}
  ignore_run_exports:
    from_package:
      # Only their headers are used.
      - hipcub
      - hiprand
      - rocthrust

tests:
  - package_contents:
      files:
        - lib/libcupy-hip.so
        - lib/cupy-hip/include/stddef.h
  - script:
      - rocm-doctor linkage

about:
  homepage: https://cupy.dev
  summary: CuPy's sorts, reductions and random generators, host code only; the kernels are in cupy-<gfx>
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND BSL-1.0 AND Apache-2.0 AND Apache-2.0 WITH LLVM-exception
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 4
