"""rocRAND: the GPU's Philox4x32-10 numbers for a seed, against the algorithm in Python."""

import struct
from ctypes import byref, c_size_t, c_uint64, c_void_p

from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

_PHILOX4_32_10, _ALLOCATION_FAILED = 404, 102
SEED = 0x0123456789ABCDEF
COUNT = 4099  # Several blocks of threads, and a tail that fills no vector of four.


def philox(counter: int, seed: int) -> tuple[int, int, int, int]:
    """Salmon and others, "Parallel random numbers: as easy as 1, 2, 3"."""
    a, b, c, d = struct.unpack("<4I", counter.to_bytes(16, "little"))
    high_key, low_key = divmod(seed, 2**32)
    for _ in range(10):
        high_a, low_a = divmod(0xD2511F53 * a, 2**32)
        high_c, low_c = divmod(0xCD9E8D57 * c, 2**32)
        a, b, c, d = high_c ^ b ^ low_key, low_c, high_a ^ d ^ high_key, low_a
        low_key, high_key = (low_key + 0x9E3779B9) % 2**32, (high_key + 0xBB67AE85) % 2**32
    return a, b, c, d


def generate(hip: Hip) -> list[str]:
    hip.require_memory()
    generator, buffer = c_void_p(), hip.upload(bytes(4 * COUNT))
    hip.call("rocrand_create_generator", byref(generator), _PHILOX4_32_10)
    hip.call("rocrand_set_seed", generator, c_uint64(SEED))
    hip.call("rocrand_generate", generator, buffer, c_size_t(COUNT), full=_ALLOCATION_FAILED)
    hip.call("hipDeviceSynchronize")
    actual = struct.unpack(f"{COUNT}I", hip.download(buffer, 4 * COUNT))
    hip.call("rocrand_destroy_generator", generator)
    hip.free(buffer)
    wanted = [number for counter in range(COUNT // 4 + 1) for number in philox(counter, SEED)]
    if not (wrong := [i for i in range(COUNT) if actual[i] != wanted[i]]):
        return []
    first = f"at {wrong[0]}: {actual[wrong[0]]:#x}, not {wanted[wrong[0]]:#x}"
    return [f"rocrand_generate got {len(wrong)} of {COUNT} values wrong ({first})"]


TEST = SelfTest(
    check="random",
    claim="rocRAND's Philox numbers match the CPU's",
    steps=[Step("running rocrand_generate", generate, on_gpu=True)],
)
