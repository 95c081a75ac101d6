package:
  name: llama-cpp-python-server
  version: ${{ llama_cpp_python_version }}

source:
  - path: ../../LICENSE

build:
  noarch: generic
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run:
    - llama-cpp-python ==${{ llama_cpp_python_version }}
    - fastapi >=0.100.0
    - pydantic-settings >=2.0.1
    - pyyaml >=5.1
    - sse-starlette >=1.6.1
    - starlette-context >=0.3.6,<0.4
    - uvicorn >=0.22.0
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("llama-cpp-python-server", upper_bound="x.x.x") }}

tests:
  - package_contents:
      strict: true
  - script:
      - python -m llama_cpp.server --help

about:
  homepage: https://github.com/abetlen/llama-cpp-python
  summary: llama-cpp-python with what its OpenAI-compatible server needs
  license: BSD-3-Clause
  license_file: LICENSE
