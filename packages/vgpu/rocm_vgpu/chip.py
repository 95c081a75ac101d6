"""The properties of a KFD node that describe its chip, worked out from the target's row."""

from rocm_vgpu.targets import Target

AMD = 0x1002  # the PCI vendor

_GFX9, _GFX90A, _GFX10, _GFX10_3, _GFX11 = 90000, 90010, 100000, 100300, 110000

# Parts of `capability`.
_OLD_DOORBELL, _DOORBELL, _REVISION_SHIFT, _SRAMECC = 0x1000, 0x2000, 22, 1 << 26
_SVM_SHIFT = 27

_PAGE = 4096
_LDS_KIB, _SGPR_AND_STATE_KIB = 64, 20


def properties(target: Target) -> dict[str, int]:
    is_rdna = target.version >= _GFX10
    simd_per_cu = 2 if is_rdna else 4
    units, reported = target.simds // simd_per_cu, target.gfx_target_version
    return {
        "simd_count": target.simds,
        "simd_per_cu": simd_per_cu,
        "wave_front_size": 32 if is_rdna else 64,
        "max_waves_per_simd": _waves_per_simd(target),
        "array_count": target.arrays,
        "simd_arrays_per_engine": min(target.arrays, 2) if is_rdna else 1,
        "cu_per_simd_array": -(-units // target.arrays),
        "lds_size_in_kb": _LDS_KIB,
        "gfx_target_version": target.version if reported is None else reported,
        "device_id": target.device_id,
        "capability": _capability(target),
        "num_xcc": target.dies,
        **_save_area(target, units // target.dies),
    }


def _capability(target: Target) -> int:
    doorbell = _DOORBELL if target.version >= _GFX9 else _OLD_DOORBELL
    sramecc = _SRAMECC if "sramecc" in target.features else 0
    return doorbell | sramecc | target.revision << _REVISION_SHIFT | target.svm << _SVM_SHIFT


def _waves_per_simd(target: Target) -> int:
    if target.version >= _GFX10:
        return 16 if target.version >= _GFX10_3 else 20
    return 8 if target.version >= _GFX90A and "integrated" not in target.features else 10


def _save_area(target: Target, units: int) -> dict[str, int]:
    """The room that one die needs to save its waves when a queue is preempted."""
    waves, bytes_per_wave = (32 * units, 12) if target.version >= _GFX10 else (40 * units, 8)
    stack = (waves * bytes_per_wave // _PAGE + 1) * _PAGE
    if _GFX10 <= target.version < _GFX11:
        stack = min(stack, 7 * _PAGE)
    data = units * (target.vgpr_kib + _LDS_KIB + _SGPR_AND_STATE_KIB) << 10
    return {"ctl_stack_size": stack, "cwsr_size": stack + data}
