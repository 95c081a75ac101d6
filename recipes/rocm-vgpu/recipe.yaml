context:
  version: "0.1.0"

package:
  name: rocm-vgpu
  version: ${{ version }}

source:
  - path: ../../packages/vgpu
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script: build.sh
  dynamic_linking:
    # It needs only glibc, and is loaded through a link from which no rpath leads anywhere.
    binary_relocation: false

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - patchelf
  run:
    - python >=${{ python_min }}
  run_exports:
    - ${{ pin_subpackage("rocm-vgpu", upper_bound="x.x") }}
  ignore_run_exports:
    # Linked statically.
    by_name:
      - libgcc
      - libgcc-ng
      - libstdcxx
      - libstdcxx-ng

tests:
  - package_contents:
      bin:
        - rocm-vgpu
      files:
        - libexec/rocm-vgpu/librocm-vgpu.so
        - libexec/rocm-vgpu/rocm_vgpu/cli.py
        - libexec/rocm-vgpu/targets.json
  - script:
      - rocm-vgpu --gfx gfx1100 -- grep -x "gfx_target_version 110000" /sys/class/kfd/kfd/topology/nodes/1/properties
      - rocm-vgpu --gfx gfx1100 -- test -c /dev/kfd

about:
  summary: A virtual AMD GPU that runs the unmodified ROCm libraries, for tests
  license: BSD-3-Clause AND GPL-3.0-or-later WITH GCC-exception-3.1
  license_file:
    - LICENSE
    # For libstdc++ and libgcc, which are linked in.
    - NOTICE
    - licenses/GPL-3.0.txt
    - licenses/GCC-exception-3.1.txt
