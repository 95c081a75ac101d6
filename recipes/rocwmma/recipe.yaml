package:
  name: rocwmma
  version: ${{ rocwmma_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocwmma_sha256 }}
    sha256: ${{ rocwmma_sha256 }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack repackage
    # The config names OpenMP, which only its tests use, and looks for neither that nor HIP.
    - sed -i "s/;OpenMP::OpenMP_CXX//" "$PREFIX/share/cmake/rocwmma/rocwmma-targets.cmake"
    - sed -i "s/^set_and_check(rocwmma_INCLUDE_DIR /find_dependency(hip)\n&/" "$PREFIX/share/cmake/rocwmma/rocwmma-config.cmake"

requirements:
  build:
    - debian-licenses
    - repack
  run:
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocwmma", upper_bound="x.x") }}
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      include:
        - rocwmma/rocwmma.hpp
      files:
        - share/cmake/rocwmma/rocwmma-config.cmake

about:
  homepage: https://github.com/ROCm/rocm-libraries
  summary: Headers for the matrix cores of AMD GPUs
  license: MIT
  license_file: licenses/
