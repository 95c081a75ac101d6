#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

repack repackage
sed -i 's|;/usr/include;/usr/include/libdrm||; s|{OAM_NAME}/||' "$PREFIX"/lib/cmake/rocm_smi/*.cmake
# The library beside it, and never one that a search of /opt finds. The file may be a link into a cache.
sed -i "s|lib/x86_64-linux-gnu|lib|; s|realpath(__file__)|abspath(__file__)|; s|/opt/rocm|<ROCm>|
    s|os.walk('/opt'.*)|()|; s| \. Trying [^']*||" "$PREFIX"/libexec/rocm_smi/*.py
# Python would put the script's real folder on its path, and that too may be in a cache.
# shellcheck disable=SC2016  # the launcher expands these
install_launcher bin/rocm-smi libexec/rocm_smi/rocm_smi.py 'exec "$prefix/bin/python3" -I -B -c "
import runpy, sys
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module(\"rocm_smi\", run_name=\"__main__\", alter_sys=True)
" "$prefix/libexec/rocm_smi" "$@"'
repack self-test --binaries "lib/librocm_smi64.so.?" "lib/liboam.so.?"
