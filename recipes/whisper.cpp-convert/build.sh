#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/install_script.sh
source install_script.sh

script=libexec/whisper.cpp-convert/convert-h5-to-ggml.py
install -D -m 644 whisper.cpp/models/convert-h5-to-ggml.py "$PREFIX/$script"
install_script whisper-convert-hf-to-ggml $script
