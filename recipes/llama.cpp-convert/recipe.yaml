package:
  name: llama.cpp-convert
  version: ${{ llama_cpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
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
    - numpy >=2.2
    - protobuf
    - python >=${{ python_min }}
    - pytorch >=2.6
    - pyyaml
    - requests
    - sentencepiece
    - tqdm
    - transformers >=4.57.6

tests:
  - package_contents:
      files:
        - bin/llama-convert-hf-to-gguf
        - bin/llama-convert-llama-ggml-to-gguf
        - bin/llama-convert-lora-to-gguf
  - script:
      - llama-convert-hf-to-gguf --print-supported-models 2>&1 | grep LlamaForCausalLM
      - llama-convert-llama-ggml-to-gguf --help
      - llama-convert-lora-to-gguf --help

about:
  homepage: https://github.com/ggml-org/llama.cpp
  summary: Converts Hugging Face models and LoRA adapters to GGUF
  license: MIT AND BSD-3-Clause
  license_file:
    - vendor/llama.cpp/LICENSE
    - LICENSE.rocm-stack
