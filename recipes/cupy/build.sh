#!/bin/bash
set -euo pipefail
# shellcheck source=packages/cupy/native/compile.sh
source ours/compile.sh

"$PYTHON" -m zipfile -e wheel unpacked
# Under the name that other projects ask for.
mv unpacked/cupy_rocm*.dist-info "unpacked/cupy-$PKG_VERSION.dist-info"
sed -i '0,/^Name: .*/s//Name: cupy/' unpacked/*.dist-info/METADATA
# What is only for CUDA, or needs RCCL.
rm -r unpacked/cupy/_core/include/cupy/_{cccl,jitify} unpacked/cupy_backends/cuda/libs/nccl.*.so
sed -i 's|/opt/rocm/||' unpacked/cupy/_core/include/cupy/hip_workaround.cuh
cp ours/nccl.py unpacked/cupy_backends/cuda/libs
cp ours/_rocm_stack.py unpacked/cupy_backends

mapfile -t patched < <(sed -n 's|^+++ b/||p' "$RECIPE_DIR"/patches/*.patch | sort -u)
# The wheel's first three embed kernels for nine targets, from other headers than ours.
modules=(cupy/cuda/cub cupy/cuda/thrust cupy/random/_generator_api)
for file in "${patched[@]}"; do
    case $file in
        *.pyx | *.pxd) modules+=("${file%.*}") ;;
        *) [ ! -e "unpacked/$file" ] || cp "$file" "unpacked/$file" ;;
    esac
done
"$PYTHON" ours/compile_modules.py unpacked "${modules[@]}" -- "${cupy_flags[@]}"
find unpacked -name '*.so' -exec "$STRIP" --strip-unneeded {} + -exec patchelf --remove-rpath {} +

"$PYTHON" -m wheel pack unpacked
"$PYTHON" -m pip install --no-deps --no-index --find-links . cupy
cd "$PREFIX"
mapfile -t binaries < <(find "${SP_DIR#"$PREFIX"/}"/cupy{,x,_backends} -name '*.so')
for module in "${binaries[@]}"; do
    if patchelf --print-needed "$module" | grep -qE '^lib(amdhip|hip|roc)'; then
        repack bind-to-ours "$module"
        linked+=("$module")
    fi
done
repack self-test --binaries "${linked[@]}"
