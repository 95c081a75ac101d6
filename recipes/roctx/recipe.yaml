package:
  name: roctx
  version: ${{ roctx_version }}

source:
  - url: file://${{ cache }}/downloads/${{ roctx_sha256 }}
    sha256: ${{ roctx_sha256 }}
  - url: file://${{ cache }}/downloads/${{ roctx_dev_sha256 }}
    sha256: ${{ roctx_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # Where projects from before ROCm 6 look.
    - echo '#include "roctracer/roctx.h"' > "$PREFIX/include/roctx.h"
    - repack self-test --binaries "lib/libroctx64.so.?"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocm-compat
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("roctx", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - roctracer/roctx.h
      files:
        - lib/libroctx64.so.?
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: Marks ranges of a program for AMD's profilers
  license: MIT
  license_file: licenses/
