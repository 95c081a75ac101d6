package:
  name: hip-runtime-amd
  version: ${{ hip_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hip_sha256 }}
    sha256: ${{ hip_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hiprtc_sha256 }}
    sha256: ${{ hiprtc_sha256 }}
  - url: file://${{ cache }}/downloads/${{ hiprtc_builtins_sha256 }}
    sha256: ${{ hiprtc_builtins_sha256 }}
  # For the guard, which is built before hip-devel.
  - url: file://${{ cache }}/downloads/${{ hip_dev_sha256 }}
    sha256: ${{ hip_dev_sha256 }}
    target_directory: dev
  - path: ../../packages/hip-guard
  - path: ../../packages/shared
  - path: ../../LICENSE
    target_directory: licenses
    file_name: rocm-stack

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - debian-licenses
    - repack
  host:
    - libnuma
    - rocm-comgr
    - rocm-compat
    - rocr-runtime
    - zstd
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hip-runtime-amd", upper_bound="x.x") }}

tests:
  - package_contents:
      files:
        - lib/libamdhip64.so.?
        - lib/libhip_guard.so.?
        - lib/libhiprtc.so.?
        - lib/libhiprtc-builtins.so.?
  - script:
      - rocm-doctor linkage
      # The guard finds HIP's tables as HIP loads, or crashes.
      - python -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$PREFIX"/lib/libamdhip64.so.?

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: The HIP runtime for AMD GPUs, and hipRTC
  license: MIT AND Apache-2.0 AND MIT-Khronos-old AND BSD-3-Clause
  license_file: licenses/

extra:
  # It holds two precompiled headers, alike but far apart. This level looks back over 128 MB.
  zstd_level: 22
