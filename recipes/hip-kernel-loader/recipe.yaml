package:
  name: hip-kernel-loader
  version: "3.0.0"

source:
  - path: ../../packages/kernel-loader
  - path: ../../packages/shared
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - repack
  host:
    - hip-devel
    - libdeflate
    - nlohmann_json
    - rocm-compat
    - zstd
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    # Its ABI changes within a version.
    - ${{ pin_subpackage("hip-kernel-loader", exact=True) }}

tests:
  - package_contents:
      include:
        - hip_kernel_loader.h
      files:
        - lib/libhip_kernel_loader.so.?
        - libexec/hip-kernel-list
  - script:
      - rocm-doctor linkage

about:
  summary: Hands installed kernel packs to HIP, for libraries that ship no device code
  license: BSD-3-Clause AND MIT
  license_file:
    - LICENSE
    - licenses/nlohmann_json.txt
