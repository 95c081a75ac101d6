#!/bin/bash
# shellcheck disable=SC2016  # the launchers expand these
set -euo pipefail
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

home=libexec/hipcc
install -D -m 644 -t "$PREFIX/$home" hip-clang.sh rocm_agent_enumerator.sh
install -D -m 644 -t "$PREFIX/$home/hip_driver" hip_driver/*.py
install -m 644 start.py "$PREFIX/$home/__main__.py"
for name in hipcc hipconfig; do
    install_launcher bin/$name $home 'exec "$prefix/bin/python" -ISB "$prefix/'$home'" '$name' "$prefix" "$@"'
done
# FindHIP.cmake links with this, and passes it the compiler's folder first.
install_launcher bin/hipcc_cmake_linker_helper $home 'shift; exec "$prefix/bin/hipcc" "$@"'
install_launcher bin/rocm_agent_enumerator $home '. "$prefix/'$home'/rocm_agent_enumerator.sh"'

# The second and later names are where AMD's layout has the compiler.
for name in bin/hip-clang bin/amdclang lib/llvm/bin/clang lib/llvm/bin/amdclang; do
    for cxx in '' ++; do
        install_launcher $name$cxx $home "clang=clang$cxx-$CLANG_VERSION"'; . "$prefix/'$home'/hip-clang.sh"'
    done
done
for tool in amdgpu-arch offload-arch clang-offload-bundler ld.lld lld llc opt \
    llvm-{ar,as,dis,link,mc,nm,objcopy,objdump,ranlib,readelf,readobj,strip}; do
    ln -s "../../../bin/$tool" "$PREFIX/lib/llvm/bin/$tool"
done
ln -s lib/llvm "$PREFIX/llvm"

install -D -m 644 clang.cfg "$PREFIX/etc/hipcc/clang.cfg"
# In a package's build, the headers of its host environment must win over the compiler's.
sed 's/^-isystem /-idirafter /' clang.cfg > "$PREFIX/etc/hipcc/packaging.cfg"
for change in activate deactivate; do
    install -D -m 644 "$change.sh" "$PREFIX/etc/conda/$change.d/hipcc.sh"
done
