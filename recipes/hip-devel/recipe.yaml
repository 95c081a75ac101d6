package:
  name: hip-devel
  version: ${{ hip_dev_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hip_dev_sha256 }}
    sha256: ${{ hip_dev_sha256 }}
  - url: file://${{ cache }}/downloads/${{ rocr_dev_sha256 }}
    sha256: ${{ rocr_dev_sha256 }}
  - url: file://${{ cache }}/downloads/${{ comgr_dev_sha256 }}
    sha256: ${{ comgr_dev_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    # include/hsa/hsa is a link to its own folder.
    - repack repackage --skip include/hsa/hsa
    # Build systems read the release from this. conda-forge's rocm-core has it from ROCm 7 on.
    - if: match(rocm_version, "<7")
      then: mkdir "$PREFIX/.info" && echo "$PKG_VERSION" > "$PREFIX/.info/version"

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - hip-runtime-amd
    - rocm-comgr
    - rocr-runtime
  run:
    # The CMake configs name the libraries by their full file names.
    - ${{ pin_compatible("hip-runtime-amd", exact=True) }}
    - ${{ pin_compatible("rocm-comgr", exact=True) }}
    - ${{ pin_compatible("rocr-runtime", exact=True) }}
    - if: match(rocm_version, ">=7")
      then: rocm-core
    - roctx
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - hip-runtime-amd >=${{ hip_version }}
    - rocm-version ${{ rocm_version }}.*

tests:
  - package_contents:
      include:
        - hip/hip_runtime.h
        - hsa/hsa.h
        - amd_comgr/amd_comgr.h
      files:
        - lib/libamdhip64.so
        - lib/cmake/hip/hip-config.cmake
        - lib/cmake/hip-lang/hip-lang-config.cmake
        - share/hip/version

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: Headers and CMake configs of HIP, the HSA runtime and comgr
  license: MIT AND NCSA AND BSD-2-Clause AND BSD-3-Clause AND Apache-2.0 WITH LLVM-exception
  license_file: licenses/
