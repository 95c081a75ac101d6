#!/bin/bash
# shellcheck disable=SC2016  # the launchers expand these
set -euo pipefail
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

home=libexec/hipcc
install -D -m 644 -t "$PREFIX/$home" clang-scan-deps.sh default-config.sh hip-clang.sh \
    rocm_agent_enumerator.sh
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
# CMake looks for these beside the compiler: with its "hip-", or else first by their full version.
for name in bin/hip-clang-scan-deps {bin,lib/llvm/bin}/clang-scan-deps-"$CLANG_VERSION".1; do
    install_launcher "$name" $home "scanner=clang-scan-deps-$CLANG_VERSION"'; . "$prefix/'$home'/clang-scan-deps.sh"'
done
for tool in llvm-ar llvm-ranlib; do
    ln -s $tool "$PREFIX/bin/hip-$tool"
done
for tool in amdgpu-arch offload-arch clang-offload-bundler ld.lld lld llc opt \
    llvm-{ar,as,dis,link,mc,nm,objcopy,objdump,ranlib,readelf,readobj,strip}; do
    ln -s "../../../bin/$tool" "$PREFIX/lib/llvm/bin/$tool"
done
ln -s lib/llvm "$PREFIX/llvm"

install -D -m 644 clang.cfg "$PREFIX/etc/hipcc/clang.cfg"
if [ "$CLANG_VERSION" = 22 ]; then
    # shellcheck disable=SC2086  # the flags are lists of words
    "$CC" $CFLAGS $LDFLAGS -D_GNU_SOURCE -Wall -Wextra -Werror -fPIC -shared -s no_hoisting.c \
        -o "$PREFIX/$home/no_hoisting.so"
    cat no_hoisting.cfg >> "$PREFIX/etc/hipcc/clang.cfg"
fi
for change in activate deactivate; do
    install -D -m 644 "$change.sh" "$PREFIX/etc/conda/$change.d/hipcc.sh"
done
