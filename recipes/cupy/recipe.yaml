context:
  wheel_sha256: ${{ (cupy_wheels | split(python_version ~ "=") | last)[:64] }}
  python_tag: ${{ python_version | replace(".", "") }}

package:
  name: cupy
  version: ${{ cupy_version }}

source:
  - url: file://${{ cache }}/downloads/${{ cupy_sha256 }}.tar.gz
    sha256: ${{ cupy_sha256 }}
    patches:
      - patches/0001-use-the-environments-rocm.patch
      - patches/0002-say-why-a-gpu-cannot-be-used.patch
      - patches/0003-do-without-roctracer-and-rccl.patch
      - patches/0004-keep-each-targets-kernels-apart.patch
      - patches/0005-narrow-64-bit-indices-for-hipsparses-32-bit-routines.patch
      - patches/0006-number-the-device-attributes-as-hip-does.patch
      - patches/0007-raise-where-a-forked-child-would-crash.patch
      - patches/0008-let-cupyx-jit-do-without-hipcc.patch
  - url: file://${{ cache }}/downloads/${{ wheel_sha256 }}
    sha256: ${{ wheel_sha256 }}
    file_name: wheel
  - path: ../../packages/cupy/native
    target_directory: ours
  - path: ../../packages/cupy/modules
    target_directory: ours

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_py${{ python_tag }}h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    file: build.sh

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    # The wheel's other modules are from this series, and share types with those that we compile.
    - cython 3.2.*
    - repack
  host:
    - cupy-hip
    - hip-devel
    - hipblas
    - hipfft
    - hiprand
    - hipsparse
    - rocblas
    - rocfft
    - rocm-compat
    - rocsolver
    - roctx
    - numpy >=2.0
    - pip
    - python ${{ python_version }}.*
    # Not the free-threaded one.
    - python_abi ${{ python_version }}.* *_cp${{ python_tag }}
    - wheel
  run:
    - numpy >=2.0,<2.6
    - python
    # The headers that its kernels are compiled with, as they are first used.
    - hip-devel
    - hipcub
    - rocthrust
    - libstdcxx-devel_linux-64 >=${{ cxx_compiler_version }}
    - sysroot_linux-64 >=2.17
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("cupy", upper_bound="x") }}
  run_constraints:
    # conda-forge's build for CUDA, which has the same files.
    - cupy-core <0
    - scipy >=1.14

tests:
  - package_contents:
      site_packages:
        - cupy
        - cupyx
  - script:
      - rocm-doctor linkage
      - python -c 'import cupy, cupy.cuda.thrust, cupy.cuda.cufft, cupyx.scipy.sparse.linalg'
      - pip check
    requirements:
      run:
        - pip

about:
  homepage: https://cupy.dev
  summary: NumPy and SciPy on AMD GPUs; name cupy-<gfx> to get it with a GPU's kernels
  license: MIT AND BSD-3-Clause AND Apache-2.0
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 2
