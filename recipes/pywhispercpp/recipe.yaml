context:
  python_tag: ${{ python_version | replace(".", "") }}

package:
  name: pywhispercpp
  version: ${{ pywhispercpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ pywhispercpp_sha256 }}.tar.gz
    sha256: ${{ pywhispercpp_sha256 }}
    patches:
      - patches/0001-use-the-environments-whisper.patch
      - patches/0002-raise-what-goes-wrong.patch
  - path: ../../packages/ggml-guard/bindings/_ggml_guard.py
    target_directory: pywhispercpp
  - path: ../../packages/ggml-guard/bindings/_whisper_guard.py
    target_directory: pywhispercpp
  - path: ../../LICENSE
    file_name: LICENSE.rocm-stack
  - path: ../shared/compile.sh
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh
  - path: ../shared/install_script.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_py${{ python_tag }}h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - ninja
    - repack
  host:
    - ggml
    - pip
    - python ${{ python_version }}.*
    # Not the free-threaded one.
    - python_abi ${{ python_version }}.* *_cp${{ python_tag }}
    - setuptools
    - setuptools-scm
    - whisper.cpp
  run:
    - numpy
    - platformdirs
    - python
    - requests
    - tqdm
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("pywhispercpp", upper_bound="x.x") }}

tests:
  - package_contents:
      site_packages:
        - pywhispercpp
  - python:
      imports:
        - pywhispercpp.model
      pip_check: true
  - script:
      - rocm-doctor linkage
      - pwcpp --help

about:
  homepage: https://github.com/absadiki/pywhispercpp
  summary: Python bindings for the shared whisper.cpp package
  license: MIT AND BSD-3-Clause
  license_file:
    - LICENSE
    - LICENSE.pybind11
    - LICENSE.rocm-stack

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 1
