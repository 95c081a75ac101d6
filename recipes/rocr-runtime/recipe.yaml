package:
  name: rocr-runtime
  version: ${{ rocr_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocr_sha256 }}
    sha256: ${{ rocr_sha256 }}
  # conda-forge has libelf only in elfutils, which brings curl, GnuTLS and some twenty more.
  - url: file://${{ cache }}/downloads/${{ libelf_sha256 }}
    sha256: ${{ libelf_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    - repack private-libelf "lib/libhsa-runtime64.so.*"
    - repack silence-leaks "lib/libhsa-runtime64.so.*"
    # Without this, it aborts when HIP has pinned one page for two copies of different sizes.
    - if: match(rocm_version, ">=7")
      then: >-
        repack drop-assertions "lib/libhsa-runtime64.so.*"
        "Failed to unmap host pointer" "Failed to deregister host pointer"
    - repack pci-ids "lib/libhsa-runtime64.so.*"
    # Without this, the runtime aborts on the first revision of three families.
    - >-
      repack stand-in "lib/libhsa-runtime64.so.*"
      amdgpu_query_gpu_info rocm_compat_query_gpu_info
    # Without this, one GPU that the runtime cannot handle disables them all.
    - if: match(rocm_version, ">=7")
      then: repack stand-in "lib/libhsa-runtime64.so.*" open rocm_compat_open_from_gfx900
      else: repack stand-in "lib/libhsa-runtime64.so.*" open rocm_compat_open
    - repack self-test --binaries lib/libhsa-runtime64.so.1 lib/librocr_elf.so.1 --files lib/rocr/pci-ids
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - libdrm
    - libnuma
    - rocm-compat
    - zlib
    - zstd
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocr-runtime", upper_bound="x.x") }}

tests:
  - package_contents:
      files:
        exists:
          - lib/libhsa-runtime64.so.1
          - lib/librocr_elf.so.1
          - lib/rocr/pci-ids
        not_exists:
          - lib/libelf*
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: The HSA runtime, which talks to the amdgpu kernel driver
  license: NCSA AND MIT AND BSD-2-Clause AND BSD-3-Clause AND LGPL-3.0-or-later AND Apache-2.0 WITH LLVM-exception
  license_file: licenses/
