package:
  name: whisper.cpp-convert
  version: ${{ whisper_cpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ pywhispercpp_sha256 }}.tar.gz
    sha256: ${{ pywhispercpp_sha256 }}
    patches:
      - patches/0001-do-without-a-clone-of-whisper.patch
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh
  - path: ../shared/install_script.sh
  - path: ../../LICENSE
    file_name: LICENSE.rocm-stack

build:
  noarch: generic
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  run:
    - huggingface_hub
    - numpy
    - python >=${{ python_min }}
    - pytorch >=2.6
    - transformers >=4.57.6

tests:
  - package_contents:
      files:
        - bin/whisper-convert-hf-to-ggml
  - script:
      - whisper-convert-hf-to-ggml --help

about:
  homepage: https://github.com/ggml-org/whisper.cpp
  summary: Converts Hugging Face Whisper models for whisper.cpp
  license: MIT AND BSD-3-Clause
  license_file:
    - whisper.cpp/LICENSE
    - LICENSE.rocm-stack
