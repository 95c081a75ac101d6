# shellcheck shell=sh
# A backup is "=" and the old value, or empty for a variable that was not set.
for _hipcc_name in ROCM_PATH HIP_PATH HIP_PLATFORM HIPCXX CC CXX; do
    eval "_hipcc_backup=\${HIPCC_BACKUP_$_hipcc_name-none}"
    # shellcheck disable=SC2154  # eval has set it
    case $_hipcc_backup in
        '') unset "$_hipcc_name" ;;
        '='*) export "$_hipcc_name$_hipcc_backup" ;;
    esac
    unset "HIPCC_BACKUP_$_hipcc_name"
done
unset _hipcc_name _hipcc_backup
