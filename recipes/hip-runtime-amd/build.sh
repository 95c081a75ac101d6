#!/bin/bash
set -euo pipefail

hip="lib/libamdhip64.so.*"
repack repackage
repack own-hip "$hip"
repack own-hip "lib/libhiprtc.so.*"
# These say why HIP cannot start, where it would crash or only find no device.
repack stand-in "$hip" hsa_init rocm_compat_hsa_init
repack stand-in "$hip" hsa_queue_create rocm_compat_queue_create
# Lets HIP load beside an older ROCR with the same soname; rocm-compat then binds it to ours.
repack weaken "$hip" "hsa_*"

# Turns some of HIP's crashes and wrong results into errors. Each major version of HIP has its own.
major=$(patchelf --print-soname "$PREFIX"/lib/libamdhip64.so.? | tail -c 2)
guard=libhip_guard.so.$major on_load=hip_guard_${major}_on_load
repack headers dev/* headers
# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS $LDFLAGS -Wall -Wextra -Werror -fPIC -fvisibility=hidden -shared \
    -isystem headers/include -D__HIP_PLATFORM_AMD__ -DON_LOAD="$on_load" \
    guard.cpp explain.cpp full_gpu.cpp grid_limit.cpp loaded.cpp -l:librocm_compat.so.1 -lzstd \
    -Wl,-soname,"$guard" -o "$PREFIX/lib/$guard"
repack guard "$hip" "$guard" "$on_load"

repack self-test --dlopen "lib/libamd_comgr.so.?" \
    --binaries "lib/libamdhip*.so.?" "lib/$guard" "lib/libhiprtc*.so.?"
