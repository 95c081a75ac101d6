# shellcheck shell=sh
# In a package's build, points the compiler at the recipe's targets and its host environment.
if [ "${CONDA_BUILD-}" = 1 ] && [ "${CONDA_BUILD_STATE-}" != TEST ]; then
    # Builders export the variant keys that a recipe uses.
    HCC_AMDGPU_TARGET=$(printf %s "${hip_targets-}" | tr 'A-Z; \t\r\n' 'a-z,,,,,' | tr -s ,)
    HCC_AMDGPU_TARGET=${HCC_AMDGPU_TARGET#,} HCC_AMDGPU_TARGET=${HCC_AMDGPU_TARGET%,}
    if ! printf '%s,\n' "$HCC_AMDGPU_TARGET" | grep -Eqx '(gfx[0-9][0-9a-z:+-]*,)+'; then
        printf '%s\n' >&2 \
            "error: compiler('hip') needs GPU targets, and the variant key hip_targets is '${hip_targets-}'." \
            "Fix: give hip_targets a value such as 'gfx1100 gfx1201' in the variant file. With rattler-build," \
            "the recipe must also use the key, or list it under build.variant.use_keys."
        exit 1
    fi
    export HCC_AMDGPU_TARGET HIPCC_HOST_PREFIX="$PREFIX"
    # A project's own default would win over the compiler's.
    _hip_list=$(printf %s "$HCC_AMDGPU_TARGET" | tr , ';')
    export CMAKE_ARGS="${CMAKE_ARGS-} -DCMAKE_HIP_ARCHITECTURES=$_hip_list -DGPU_TARGETS=$_hip_list"
    unset _hip_list
fi
