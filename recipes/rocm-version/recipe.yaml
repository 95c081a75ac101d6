context:
  # Not plain rocm*: conda-forge starts build strings with rocm_ too.
  ours: rocm${{ rocm_version | replace(".", "") }}_h*

package:
  name: rocm-version
  version: ${{ rocm_version }}

source:
  - path: ../../LICENSE

build:
  noarch: generic
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run_constraints:
    # Upstream's names, which other channels build for another ROCm or for the CPU alone.
    - rocr-runtime * ${{ ours }}
    - rocm-comgr * ${{ ours }}
    - rocm-device-libs * ${{ ours }}
    - hip-runtime-amd * ${{ ours }}
    - hip-devel * ${{ ours }}
    - hipcc * ${{ ours }}
    - hipify-perl * ${{ ours }}
    - rocminfo * ${{ ours }}
    # Derived from variants/libraries.yaml.
    - roctx * ${{ ours }}
    - rocblas * ${{ ours }}
    - hipblas * ${{ ours }}
    - hipblas-common * ${{ ours }}
    - rocrand * ${{ ours }}
    - hiprand * ${{ ours }}
    - rocsolver * ${{ ours }}
    - hipsolver * ${{ ours }}
    - rocsparse * ${{ ours }}
    - hipsparse * ${{ ours }}
    - rocfft * ${{ ours }}
    - hipfft * ${{ ours }}
    - hipblaslt * ${{ ours }}
    - libhipblaslt * ${{ ours }}
    - rocprim * ${{ ours }}
    - hipcub * ${{ ours }}
    - rocthrust * ${{ ours }}
    - rocm-smi * ${{ ours }}
    - rocm-upstream-tests * ${{ ours }}
    # End of derived part.
    - llama.cpp * ${{ ours }}
    - llama-cpp-python * ${{ ours }}
    # We have none of these. Those of another release bring its libraries, or report its version.
    - rocm-core ${{ rocm_version }}.*
    - roct-thunk-interface ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-version", upper_bound="x.x") }}

tests:
  - package_contents:
      strict: true

about:
  summary: Holds every package of the stack to one ROCm release
  license: BSD-3-Clause
  license_file: LICENSE

extra:
  # It has no files.
  affects_builds: false
