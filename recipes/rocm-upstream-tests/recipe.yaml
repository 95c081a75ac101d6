package:
  name: rocm-upstream-tests
  version: ${{ rocblas_tests_version }}

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  skip: true
