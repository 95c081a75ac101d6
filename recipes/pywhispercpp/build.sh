#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/compile.sh
source compile.sh
# shellcheck source=recipes/shared/install_script.sh
source install_script.sh

cp pybind11/LICENSE LICENSE.pybind11
# Or setuptools would take them for packages.
rm -r whisper.cpp tests
# With link-time optimisation, ccache would keep none of the work.
export CMAKE_GENERATOR=Ninja CMAKE_ARGS="$CMAKE_ARGS -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF"
# Through a wheel, or pip would record the build folder in direct_url.json.
"$PYTHON" -m pip wheel . --no-deps --no-build-isolation -w dist
"$PYTHON" -m pip install --no-deps --no-index --find-links dist pywhispercpp

# pip's commands start with the path of Python, which a move breaks.
mkdir -p "$PREFIX/libexec/pywhispercpp"
for command in "$PREFIX"/bin/pwcpp*; do
    script=libexec/pywhispercpp/${command##*/}
    sed -n '/^import /,$p' "$command" > "$PREFIX/$script"
    install_script "${command##*/}" "$script"
done
repack self-test --binaries "${SP_DIR#"$PREFIX"/}/_pywhispercpp.*.so"
