package:
  name: rocsolver
  version: ${{ rocsolver_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocsolver_sha256 }}
    sha256: ${{ rocsolver_sha256 }}
  - url: file://${{ cache }}/downloads/${{ fmt_sha256 }}
    sha256: ${{ fmt_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocsolver_dev_sha256 }}
    sha256: ${{ rocsolver_dev_sha256 }}
  - path: ../../packages/rocsolver-mends
    target_directory: mends
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      SOURCE_ID: ${{ rocsolver_sha256 }}
    file: build.sh
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - debian-licenses
    - hipcc
    - repack
  host:
    - hip-devel
    - hip-kernel-loader
    - hip-runtime-amd
    - rocblas
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocsolver", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocsolver/rocsolver.h
      files:
        - lib/librocsolver.so.?
        - lib/librocsolver_mends.so.?
        - lib/cmake/rocsolver/rocsolver-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: LAPACK for AMD GPUs, host code only; the kernels are in rocsolver-<gfx>
  license: BSD-2-Clause AND BSD-3-Clause AND MIT
  license_file:
    - LICENSE
    - licenses/
