package:
  name: rocm-comgr
  version: ${{ comgr_version }}

source:
  - url: file://${{ cache }}/downloads/${{ comgr_sha256 }}
    sha256: ${{ comgr_sha256 }}
  - url: file://${{ cache }}/downloads/${{ llvm_sha256 }}
    sha256: ${{ llvm_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage --skip "lib/libLLVM-*"
    - repack private-llvm "lib/libamd_comgr.so.*"
    # It holds all that it compiles with. Another ROCm's files there crash HIP as it starts.
    - repack ignore "lib/libamd_comgr.so.*" HIP_DEVICE_LIB_PATH LLVM_PATH
    # hipRTC then finds the environment's headers, as Debian's finds /usr/include.
    - repack stand-in "lib/libamd_comgr.so.*" getenv rocm_compat_clang_getenv
    # Without this, its cache gives one program the kernels of another.
    - if: match(comgr_version, "<7.1")
      then: repack cache-key "lib/libamd_comgr.so.*"
    - if: match(llvm_version, ">=22")
      then: repack no-hoisting "lib/libamd_comgr_llvm.so.*" "lib/libamd_comgr.so.*"
    # Without these, an unusable TMPDIR or a deleted working folder is a crash.
    - repack stand-in "lib/libamd_comgr_llvm.so.*" getenv rocm_compat_getenv
    - repack stand-in "lib/libamd_comgr_llvm.so.*" getcwd rocm_compat_getcwd
    - repack compact "lib/libamd_comgr_llvm.so.*"
    - repack self-test --binaries "lib/libamd_comgr.so.?" "lib/libamd_comgr_llvm.so.*"
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - rocm-compat
    - zlib
    - zstd
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-comgr", upper_bound="x.x") }}

tests:
  - package_contents:
      files:
        exists:
          - lib/libamd_comgr.so.3
          - lib/libamd_comgr_llvm.so.*
        not_exists:
          - lib/libLLVM*
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/llvm-project
  summary: The code object manager that HIP loads, with a private copy of LLVM
  license: Apache-2.0 WITH LLVM-exception AND NCSA AND MIT AND BSD-3-Clause AND SunPro
  license_file: licenses/

extra:
  # It is half of every download, which is worth two minutes.
  zstd_level: 22
