package:
  name: hipfft
  version: ${{ hipfft_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipfft_sha256 }}
    sha256: ${{ hipfft_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipfftw_sha256 }}
    sha256: ${{ hipfftw_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipfft_dev_sha256 }}
    sha256: ${{ hipfft_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - repack self-test --binaries "lib/libhipfft*.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-runtime-amd
    - rocfft
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipfft", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipfft/hipfft.h
      files:
        - lib/libhipfft.so.?
        - lib/cmake/hipfft/hipfft-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable FFT interface over rocFFT, and FFTW's
  license: MIT AND BSD-3-Clause
  license_file: licenses/
