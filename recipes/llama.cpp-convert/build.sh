#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/install_script.sh
source install_script.sh

# The scripts take the gguf module beside them, which is newer than conda-forge's, and find the
# chat templates there too. So nothing goes into site-packages.
home=libexec/llama.cpp-convert
mkdir -p "$PREFIX/$home"
(cd vendor/llama.cpp && cp -r --parents conversion gguf-py/gguf models/templates \
    models/ggml-vocab-{gpt-neox,llama-spm}.gguf "$PREFIX/$home")

for name in hf-to-gguf llama-ggml-to-gguf lora-to-gguf; do
    script=convert_${name//-/_}.py
    install -m 644 "vendor/llama.cpp/$script" "$PREFIX/$home"
    install_script "llama-convert-$name" "$home/$script"
done
