#!/bin/bash
set -euo pipefail

"$PYTHON" -m zipfile -e wheel unpacked
cp unpacked/*.dist-info/licenses/LICENSE .
find unpacked -name '*.so' -exec strip --strip-unneeded {} + -exec patchelf --remove-rpath {} +
"$PYTHON" -m wheel pack unpacked
"$PYTHON" -m pip install --no-deps --no-index --find-links . hip-python
# This module opens every library, and the builder points its DT_RPATH at the environment's.
repack self-test --binaries "${SP_DIR#"$PREFIX"/}/hip/_util/posixloader.*.so" \
    --dlopen lib/lib{amdhip64,hiprtc,hipblas,hipfft,hiprand,hipsolver,hipsparse,roctx64}.so
