package:
  name: hipsparse
  version: ${{ hipsparse_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipsparse_sha256 }}
    sha256: ${{ hipsparse_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hipsparse_dev_sha256 }}
    sha256: ${{ hipsparse_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - repack self-test --binaries "lib/libhipsparse.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-runtime-amd
    - rocm-compat
    - rocsparse
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hipsparse", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - hipsparse/hipsparse.h
      files:
        - lib/libhipsparse.so.?
        - lib/cmake/hipsparse/hipsparse-config.cmake
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The portable sparse BLAS interface over rocSPARSE
  license: MIT
  license_file: licenses/
