package:
  name: llama-cpp-python
  version: ${{ llama_cpp_python_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-use-the-environments-libraries.patch
      - patches/0002-let-llava_cpp-import.patch
      - patches/0003-show-backend-errors-when-not-verbose.patch
      - patches/0004-raise-what-libllama-would-print.patch
      - patches/0005-raise-where-a-forked-child-would-hang.patch
  - path: ../../packages/ggml-guard/bindings/_fork.py
    target_directory: llama_cpp
  - path: ../../packages/ggml-guard/bindings/_ggml_guard.py
    target_directory: llama_cpp
  - path: ../../packages/ggml-guard/bindings/_guard.py
    target_directory: llama_cpp
  - path: ../../LICENSE
    file_name: LICENSE.rocm-stack

build:
  # The bindings use ctypes, so one build serves every Python.
  noarch: python
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    # Through a wheel, or pip would record the build folder in direct_url.json.
    - $PYTHON -m pip wheel . --no-deps --no-build-isolation -w dist -C wheel.cmake=false
    - $PYTHON -m pip install --no-deps --no-index --find-links dist llama-cpp-python

requirements:
  host:
    - llama.cpp
    - pip
    - python ${{ python_min }}.*
    - scikit-build-core
  run:
    # A noarch package gets no run_exports.
    - ${{ pin_compatible("llama.cpp", exact=True) }}
    - diskcache >=5.6.1
    - jinja2 >=2.11.3
    - numpy >=1.20.0
    - python >=${{ python_min }}
    - typing_extensions >=4.5.0
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("llama-cpp-python", exact=True) }}

tests:
  - package_contents:
      site_packages:
        - llama_cpp
      files:
        not_exists:
          - "**/*.so*"
  - python:
      imports:
        - llama_cpp
        - llama_cpp._ggml
        - llama_cpp.llava_cpp
        - llama_cpp.mtmd_cpp
      pip_check: true
      python_version: ${{ python_min }}.*

about:
  homepage: https://github.com/abetlen/llama-cpp-python
  summary: Python bindings for the shared llama.cpp package
  license: MIT AND BSD-3-Clause
  license_file:
    - LICENSE.md
    - LICENSE.rocm-stack
