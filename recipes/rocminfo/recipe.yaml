package:
  name: rocminfo
  version: ${{ rocminfo_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocminfo_sha256 }}
    sha256: ${{ rocminfo_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --only bin/rocminfo
    # Clients copy a file that holds the prefix. As a symlink, it would not find its libraries.
    - printf '%s\0' "$PREFIX" >> "$PREFIX/bin/rocminfo"
    - repack self-test --binaries bin/rocminfo
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocm-compat
    - rocr-runtime
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - rocm-version ${{ rocm_version }}.*

tests:
  - package_contents:
      bin:
        - rocminfo
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: Lists the CPUs and GPUs that the HSA runtime sees
  license: NCSA AND MIT
  license_file: licenses/
