package:
  name: rocm-compat
  version: "2.0.0"

source:
  - path: ../../packages/compat
  - path: ../../packages/shared
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - repack
  run_exports:
    # Its ABI changes within a version.
    - ${{ pin_subpackage("rocm-compat", exact=True) }}
    # The floors that it lowers Debian's binaries to.
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}

tests:
  - package_contents:
      strict: true
      files:
        - lib/librocm_compat.so.1
        - bin/.rocm-compat-post-link.sh
        - share/rocm-stack/manifests/rocm-compat.json
  - script:
      - rocm-doctor linkage

about:
  summary: Stand-ins that let the ROCm libraries run on older systems and beside another ROCm
  license: BSD-3-Clause
  license_file: LICENSE
