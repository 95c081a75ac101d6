context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: rocr-runtime
  version: ${{ rocr_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocr_sha256 }}
    sha256: ${{ rocr_sha256 }}
    file_name: rocr.deb
    target_directory: debs
  # conda-forge has libelf only in elfutils, which brings curl, GnuTLS and some twenty more.
  - url: file://${{ cache }}/downloads/${{ libelf_sha256 }}
    sha256: ${{ libelf_sha256 }}
    file_name: libelf.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ licenses_sha256 }}
    sha256: ${{ licenses_sha256 }}
    file_name: common-licenses.deb
  - path: ../../packages/repack/repack
    target_directory: helpers

build:
  number: ${{ build_number }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - python -m helpers repackage
    - python -m helpers private-libelf "lib/libhsa-runtime64.so.*"
    - python -m helpers silence-leaks "lib/libhsa-runtime64.so.*"
    - python -m helpers pci-ids "lib/libhsa-runtime64.so.*"
    # Without this, the runtime aborts on the first revision of three families.
    - >-
      python -m helpers stand-in "lib/libhsa-runtime64.so.*"
      amdgpu_query_gpu_info rocm_compat_query_gpu_info
    # Without this, one GPU that the runtime cannot handle disables them all.
    - if: match(rocm_version, ">=7")
      then: python -m helpers stand-in "lib/libhsa-runtime64.so.*" open rocm_compat_open_from_gfx900
      else: python -m helpers stand-in "lib/libhsa-runtime64.so.*" open rocm_compat_open
    - python -m helpers self-test --binaries lib/libhsa-runtime64.so.1 lib/librocr_elf.so.1
  dynamic_linking:
    # The helper has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - python
    - python-debian
    - zstandard
    - patchelf >=0.18
  host:
    - libdrm
    - libnuma
    - rocm-compat
    - zlib
    - zstd
  run:
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}
    - rocm-doctor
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
