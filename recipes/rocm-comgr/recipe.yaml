context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: rocm-comgr
  version: ${{ comgr_version }}

source:
  - url: file://${{ cache }}/downloads/${{ comgr_sha256 }}
    sha256: ${{ comgr_sha256 }}
    file_name: comgr.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ llvm_sha256 }}
    sha256: ${{ llvm_sha256 }}
    file_name: llvm.deb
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
    - python -m helpers repackage --skip "lib/libLLVM-*"
    - python -m helpers private-llvm "lib/libamd_comgr.so.*"
    # It holds all that it compiles with. Another ROCm's files there crash HIP as it starts.
    - python -m helpers ignore "lib/libamd_comgr.so.*" HIP_DEVICE_LIB_PATH LLVM_PATH
    # Without this, an unusable TMPDIR is a segfault.
    - python -m helpers stand-in "lib/libamd_comgr_llvm.so.*" getenv rocm_compat_getenv
    - python -m helpers compact "lib/libamd_comgr_llvm.so.*"
    - python -m helpers self-test --binaries "lib/libamd_comgr.so.?" "lib/libamd_comgr_llvm.so.*"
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
