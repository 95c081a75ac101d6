package:
  name: libhipblaslt
  version: ${{ hipblaslt_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipblaslt_sha256 }}
    sha256: ${{ hipblaslt_sha256 }}
  - path: ../hipblaslt/library.json

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --skip "lib/hipblaslt/*gfx*" "*origami*"
    - repack ignore "lib/libhipblaslt.so.*" HIPBLASLT_TENSILE_LIBPATH HIPBLASLT_EXT_OP_LIBRARY_PATH
    - repack hipblaslt "lib/libhipblaslt.so.*" library.json
    - repack self-test --binaries "lib/libhipblaslt.so.?" --files "lib/hipblaslt/library/*"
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
    - ${{ pin_subpackage("libhipblaslt", exact=True) }}

tests:
  - package_contents:
      files:
        - lib/libhipblaslt.so.?
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: The shared library of hipBLASLt alone; to use it in a program, install hipblaslt
  license: MIT
  license_file: licenses/
