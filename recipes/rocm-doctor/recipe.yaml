context:
  version: "0.3.0"

package:
  name: rocm-doctor
  version: ${{ version }}

source:
  - path: ../../packages/doctor/rocm_doctor
    target_directory: rocm_doctor
  - path: ../../LICENSE

build:
  noarch: python
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  host:
    - python ${{ python_min }}.*
  run:
    - python >=${{ python_min }}
  run_constraints:
    # Every ROCm package pins it. The manifests of those before do not describe their libraries.
    - rocm-compat >=2
  run_exports:
    - ${{ pin_subpackage("rocm-doctor", upper_bound="x.x") }}

tests:
  - package_contents:
      site_packages:
        - rocm_doctor
      files:
        - python-scripts/rocm-doctor
        - site-packages/rocm_doctor/targets.json
  - script:
      - test "$(env -i "$PREFIX/bin/rocm-doctor" --version)" = "rocm-doctor ${{ version }}"
      # 77 says that the machine has no GPU.
      - rocm-doctor detect || test $? = 77
    requirements:
      run:
        - python ${{ python_min }}.*

about:
  summary: Detects AMD GPUs and tests the ROCm stack in a conda environment
  description: |
    Checks that every library of the stack resolves inside the environment, that the kernel
    files are intact, and that each library's results on each GPU match the CPU's. The stack's
    link scripts run it during an install.
  license: BSD-3-Clause
  license_file: LICENSE

extra:
  # It only tests other packages.
  affects_builds: false
