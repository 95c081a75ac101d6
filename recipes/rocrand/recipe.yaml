package:
  name: rocrand
  version: ${{ rocrand_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocrand_sha256 }}
    sha256: ${{ rocrand_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocrand_dev_sha256 }}
    sha256: ${{ rocrand_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # For packages that compile the headers into their kernels.
    - mkdir -p "$PREFIX/share/licenses" && cp -r licenses "$PREFIX/share/licenses/$PKG_NAME"
    # It calls printf, which only a HIP compiler declares unasked.
    - sed -i '/^#include <stdlib.h>/i#include <stdio.h>' "$PREFIX/include/rocrand/rocrand_mtgp32.h"
    - >-
      repack split "lib/librocrand.so.*" --source-id "$rocrand_sha256"
      --stand-in hipGetDevicePropertiesR0600 hip_kernel_loader_origin
    - repack self-test --binaries "lib/librocrand.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-kernel-loader
    - hip-runtime-amd
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocrand", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocrand/rocrand.h
      files:
        - lib/librocrand.so.?
        - lib/cmake/rocrand/rocrand-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Random numbers on AMD GPUs, host code only; the kernels are in rocrand-<gfx>
  license: MIT AND BSD-3-Clause AND BSL-1.0
  license_file: licenses/
