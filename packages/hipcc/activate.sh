# shellcheck shell=sh
# Points build systems at this environment's HIP. deactivate.sh puts the old values back.
_hipcc_set() {
    eval "export HIPCC_BACKUP_$1=\"\${HIPCC_BACKUP_$1-\${$1+=\$$1}}\" $1=\"\$2\""
}
_hipcc_set ROCM_PATH "$CONDA_PREFIX"
_hipcc_set HIP_PATH "$CONDA_PREFIX"
_hipcc_set HIP_PLATFORM amd
_hipcc_set HIPCXX hip-clang++
# A compiler that the user chose stays.
[ -n "${CC-}" ] || _hipcc_set CC hip-clang
[ -n "${CXX-}" ] || _hipcc_set CXX hip-clang++
unset -f _hipcc_set
