package:
  name: rocm-device-libs
  version: ${{ device_libs_version }}

source:
  - url: file://${{ cache }}/downloads/${{ device_libs_sha256 }}
    sha256: ${{ device_libs_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # For packages that compile the bitcode into their kernels.
    - mkdir -p "$PREFIX/share/licenses" && cp -r licenses "$PREFIX/share/licenses/$PKG_NAME"

requirements:
  build:
    - debian-licenses
    - repack
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    # The bitcode is compiled in, so only the release has to match.
    - rocm-version ${{ rocm_version }}.*
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      files:
        - amdgcn/bitcode/ockl.bc
        - amdgcn/bitcode/ocml.bc
        - lib/cmake/AMDDeviceLibs/AMDDeviceLibsConfig.cmake

about:
  homepage: https://github.com/ROCm/llvm-project
  summary: The bitcode libraries that clang links into AMD GPU code
  license: NCSA AND SunPro AND MIT AND Apache-2.0 WITH LLVM-exception
  license_file: licenses/
