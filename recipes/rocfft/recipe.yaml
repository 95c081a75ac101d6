package:
  name: rocfft
  version: ${{ rocfft_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocfft_sha256 }}
    sha256: ${{ rocfft_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocfft_dev_sha256 }}
    sha256: ${{ rocfft_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # It declares size_t only for C++.
    - sed -i '/^#define ROCFFT_H$/a#include <stddef.h>' "$PREFIX/include/rocfft/rocfft.h"
    # It compiles for the name that HIP reports, so it is shown no origin.
    - >-
      repack split "lib/librocfft.so.*" --source-id "$rocfft_sha256"
      --stand-in hipModuleLoadData hip_kernel_loader_load_module
      --stand-in _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE
      hip_kernel_loader_start_thread
    - repack self-test --binaries "lib/librocfft.so.?" "lib/rocfft/*/rocfft_rtc_helper"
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
    # Not sqlite, whose old builds overwrite it with one that lacks sqlite3_deserialize.
    - libsqlite
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocfft", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocfft/rocfft.h
      files:
        - lib/librocfft.so.?
        - lib/cmake/rocfft/rocfft-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Fourier transforms for AMD GPUs, host code only; the kernels are in rocfft-<gfx>
  license: MIT AND BSD-3-Clause
  license_file: licenses/
