package:
  name: rocm-version
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  noarch: generic
  number: ${{ build_number }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run_constraints:
    # conda-forge has packages of these names, built for another ROCm or for the CPU alone.
    - rocr-runtime * rocm*
    - rocm-comgr * rocm*
    - rocm-device-libs * rocm*
    - hip-runtime-amd * rocm*
    - llama.cpp * rocm*
    - llama-cpp-python * rocm*
  run_exports:
    - ${{ pin_subpackage("rocm-version", upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true

about:
  summary: Holds every package of the stack to one ROCm release
  license: BSD-3-Clause
  license_file: LICENSE
