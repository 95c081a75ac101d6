context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: hip-runtime-amd
  version: ${{ hip_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hip_sha256 }}
    sha256: ${{ hip_sha256 }}
    file_name: hip.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ hiprtc_sha256 }}
    sha256: ${{ hiprtc_sha256 }}
    file_name: hiprtc.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ hiprtc_builtins_sha256 }}
    sha256: ${{ hiprtc_builtins_sha256 }}
    file_name: hiprtc_builtins.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ licenses_sha256 }}
    sha256: ${{ licenses_sha256 }}
    file_name: common-licenses.deb
  - path: ../../scripts/rocm_stack/helpers
    target_directory: helpers

build:
  number: ${{ build_number }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - python -m helpers repackage
    # Says why HIP cannot start, where it would crash or only find no device.
    - python -m helpers stand-in "lib/libamdhip64.so.*" hsa_init rocm_compat_hsa_init
    # Spares each process the compile of HIP's copy kernels.
    - python -m helpers stand-in "lib/libamdhip64.so.*" dlsym rocm_compat_dlsym
    # Lets HIP load beside an older ROCR with the same soname; rocm-compat then binds it to ours.
    - python -m helpers weaken "lib/libamdhip64.so.*" "hsa_*"
    - >-
      python -m helpers self-test --dlopen "lib/libamd_comgr.so.?"
      --binaries "lib/libamdhip64.so.?" "lib/libhiprtc*.so.?"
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
    - libnuma
    - rocm-comgr
    - rocm-compat
    - rocr-runtime
  run:
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}
    - rocm-doctor
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hip-runtime-amd", upper_bound="x.x") }}

tests:
  - package_contents:
      files:
        - lib/libamdhip64.so.?
        - lib/libhiprtc.so.?
        - lib/libhiprtc-builtins.so.?
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: The HIP runtime for AMD GPUs, and hipRTC
  license: MIT AND Apache-2.0 AND MIT-Khronos-old
  license_file: licenses/
