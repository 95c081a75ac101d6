package:
  name: hiprand
  version: ${{ hiprand_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hiprand_sha256 }}
    sha256: ${{ hiprand_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hiprand_dev_sha256 }}
    sha256: ${{ hiprand_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - repack self-test --binaries "lib/libhiprand.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocm-compat
    - rocrand
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hiprand", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hiprand/hiprand.h
      files:
        - lib/libhiprand.so.?
        - lib/cmake/hiprand/hiprand-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable random-number interface over rocRAND
  license: MIT AND BSD-3-Clause
  license_file: licenses/
