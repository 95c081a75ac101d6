{% set tested_on = hip_targets.split()[0] %}

package:
  name: cosines
  version: "1.0"

source:
  path: ../src

build:
  number: 0
  script:
    - cmake -G Ninja -B build $CMAKE_ARGS
    - cmake --build build --target install

requirements:
  build:
    - {{ compiler("cxx") }}
    - {{ compiler("hip") }}
    - {{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - hipblas

test:
  commands:
    - rocm-vgpu --gfx {{ tested_on }} -- cosines
  requires:
    - rocblas-tensile-{{ tested_on }}
    - rocm-vgpu

about:
  summary: The cosines between vectors, by a HIP kernel and hipBLAS
  license: BSD-3-Clause
