package:
  name: hipcc
  version: ${{ hip_version }}

source:
  - path: ../../packages/hipcc
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      CLANG_VERSION: ${{ hip_clang_version }}
    file: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
  run:
    - clang-${{ hip_clang_version }}
    # For clang-offload-bundler.
    - clang-tools ${{ hip_clang_version }}.*
    # That bundler does not start without llvm-objcopy.
    - llvm-tools ${{ hip_clang_version }}.*
    - lld ${{ hip_clang_version }}.*
    # ar and its like, under the names that build systems look for.
    - binutils
    - llvm-openmp >=${{ hip_clang_version }}
    # The C++ library and glibc that host code is built against. The user chooses their versions.
    - gxx_impl_linux-64 >=${{ cxx_compiler_version }}
    - sysroot_linux-64 >=2.17
    - python >=${{ python_min }}
    - hip-devel
    - rocm-device-libs
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    strong:
      - hip-runtime-amd >=${{ hip_version }}
      - rocm-version ${{ rocm_version }}.*

tests:
  - package_contents:
      bin:
        - hipcc
        - hipconfig
        - hip-clang
        - hip-clang++
        - rocm_agent_enumerator
      files:
        - lib/llvm/bin/clang++
  - script:
      # With no PATH, so that it can take nothing from the machine.
      - PATH=/none "$PREFIX/bin/hipcc" --offload-arch=gfx900 test.hip -o test
      - ./test
    files:
      recipe:
        - test.hip

about:
  summary: A HIP compiler driver on conda-forge's clang
  description: |
    hipcc compiles and links HIP programs against this environment, with the options of AMD's.
    llvm/bin/clang and hip-clang are clang with the same search paths and default targets.
  license: BSD-3-Clause
  license_file: LICENSE
