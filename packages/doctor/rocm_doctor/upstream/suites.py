"""Each suite: its programs, and what a case's name or record says of its routine and size."""

import math
import re
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rocm_doctor.upstream.cases import LARGE, NO_WORK, UNAVAILABLE, Case
from rocm_doctor.upstream.gtest import Listed
from rocm_doctor.upstream.records import Layout


class Suite(NamedTuple):
    title: str
    programs: str  # A pattern, in the suite's folder.
    describe: Callable[[Listed], Case]
    kernels: Sequence[str]  # The packages that it needs, less the target.
    also: Mapping[str, str] = {}  # More of those, and a pattern for the routines that need each.
    layout: Layout | None = None
    # In these, {data} is the data file and {scratch} its folder, and {home} is the suite's folder.
    arguments: Sequence[str] = ()
    variables: Mapping[str, str] = {}


# Of records. The others are known bugs, and need several GPUs or managed memory.
_CATEGORIES: dict[str, str | None] = dict.fromkeys(("quick", "quickly", "pre_checkin", "smoke"))
_CATEGORIES |= dict.fromkeys(("nightly", "stress", "stress_trtri"), LARGE)
_HOST_ONLY = re.compile(
    r"bad_arg|set_get_|_descr$|^aux_|^(logging|ostream_threadsafety|helper_utilities|copy_info)$"
    r"|auxiliary|_operators$|^rocroller|^checkin_misc|Failure|Invalid"
)


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode(errors="replace")


def _numbers(text: str) -> list[int]:
    """Less letters' codes, fractions, and what GoogleTest shows as bytes."""
    text = re.sub(r"\(\d+, 0x\w+\)|\d+-byte object <[^>]*>?|-?\d+\.\d+", "", text)
    return [int(number) for number in re.findall(r"(?<![\w.])-?\d+", text)]


def _case(routine: str, size: float, sides: Sequence[int] = (), why: str | None = None) -> Case:
    if _HOST_ONLY.search(routine):
        return Case("", left_out=NO_WORK)
    return Case(routine, max(size, 1), why if min(sides, default=1) > 0 else NO_WORK, 1 in sides)


def _of_record(listed: Listed) -> Case:
    """The record was judged before the program got it."""
    function = re.match(r'\{ function: "(\w+)"', listed.parameter)
    return _case(function[1] if function else listed.group.rpartition("/")[2], 1)


_ON_VECTORS = re.compile(r"(asum|axpy|copy|dotc?|iam..|nrm2|rot[gm]*|scal|swap)(_|$)")


def _blas(
    names: Sequence[bytes], sides: Sequence[int], steps: Sequence[int], batch: int, alpha: float
) -> Case:
    """The steps are lda and the like."""
    (routine, category), longest = map(_text, names), max(map(abs, (*sides, *steps)))
    on_vectors = _ON_VECTORS.match(routine)
    size = longest / 20_000 if on_vectors else (longest / 130) ** 2
    is_empty = "batched" in routine and batch < 1
    why = NO_WORK if is_empty else _CATEGORIES.get(category, UNAVAILABLE)
    if routine.endswith("_get_solutions"):  # It runs every kernel that fits.
        why = why or LARGE
    case = _case(routine, size * max(batch / 3, 1), sides, why)
    # Most with so short an lda are there to be refused.
    is_short = not on_vectors and 0 < steps[0] < min(sides, default=0)
    return case._replace(is_slight=case.is_slight or is_short or alpha == 0)


def _rocblas(_: str, function: bytes, category: bytes, alpha: float, *numbers: int) -> Case:
    """A size that a routine does not use is 128."""
    *steps, batch, devices = numbers[3:]
    case = _blas((function, category), numbers[:3], steps, batch, alpha)
    return case._replace(left_out=case.left_out or UNAVAILABLE) if devices > 1 else case


_HIPBLAS_FIELDS = "3q32x4q24x2q96xd40xq36x64s64x64s"
# AMD gives these only sizes that hipBLAS refuses, or batches of 500 columns.
_UNUSABLE = re.compile(
    rb"(gemm|(he|sy)(mm|r2k|rkx)|syrk|tbsv)((_strided)?_batched)?\0|(gels|geqrf|getr[fi])\w*_batched\0"
)


def _with_usable_sizes(record: bytes) -> bytes:
    """M, N and K, and after four other sizes, the leading dimensions."""
    m, n, *_, function, _ = struct.unpack_from(f"<{_HIPBLAS_FIELDS}", record)
    if max(m, n) < 1 or not _UNUSABLE.match(function):
        return record
    return struct.pack("<3q32s4q", 40, 33, 17, record[24:56], 41, 42, 43, 44) + record[88:]


def _hipblas(_: str, *fields: Any) -> Case:
    """A size that a routine does not use is -1, and so is a bad one."""
    *steps, alpha, batch, function, category = fields[3:]
    sides = [side for side in fields[:3] if side != -1]
    case = _blas((function, category), sides, steps, batch, alpha)
    is_bad = -1 in steps[:4] or not (sides or function.startswith((b"rotg", b"rotmg")))
    return case._replace(left_out=NO_WORK) if is_bad else case


# hipBLASLt has one function, so its features stand for routines.
_FEATURES = "f8", "grouped", "extapi", "dgelu", "bgrad"
_ACTIVATIONS = "gelu", "swish", "sigmoid", "clamp", "relu"
# Such a case walks through the solutions of every target, whose files are not all installed.
_BY_INDEX = 2


def _feature(name: str) -> str:
    name, words = name.replace("_1b", "_f8"), (*_FEATURES, *_ACTIVATIONS, "bias", "i8")
    return next((f"matmul_{word}" for word in words if word in name), "matmul")


def _hipblaslt(target: str, function: bytes, name: bytes, category: bytes, *rest: Any) -> Case:
    *sides, only, never, method = rest
    chip = target.removeprefix("gfx")
    if not re.search(_text(only), chip) or (_text(never) and re.search(_text(never), chip)):
        return Case("", left_out=UNAVAILABLE)
    if _text(function) != "matmul":
        return _case(_text(function), 1)
    why = _CATEGORIES.get(_text(category), UNAVAILABLE)
    if method == _BY_INDEX:
        why = UNAVAILABLE
    if re.search(rb"all_solutions|algo", name):  # These run every kernel that fits.
        why = why or LARGE
    return _case(_feature(_text(name)), math.prod(sides) / 130**3, sides[:3], why)


def _hipblaslt_listed(listed: Listed) -> Case:
    if name := re.match(r'\{ function: "matmul", name: "(\w+)"', listed.parameter):
        return Case(_feature(name[1]))
    routine = listed.group.rpartition("/")[2].removesuffix("Test")
    test, _, index = listed.test.partition("/")
    if not index or "Failure" in test:
        return Case("", left_out=NO_WORK)
    # Each AMax has three sizes, which are shown as bytes.
    size = (
        [1, 16, 1335][int(index) % 3] if "AMax" in routine else [*_numbers(listed.parameter), 1][0]
    )
    return _case(routine, size / 130, [size])


def _solver(listed: Listed) -> Case:
    category, _, routine = listed.group.rpartition("/")
    form = listed.test.removeprefix("DISABLED_").partition("__")[0].strip("_")
    routine += f"_{form}" if "batched" in form else ""
    if routine == "GETRF_LARGE":
        return Case("GETRF", left_out=LARGE)
    numbers = _numbers(listed.parameter) or [0]
    why = {"checkin_lapack": None, "known_bug": UNAVAILABLE}.get(category, LARGE)
    # Upstream marks a bad argument with -1. A range of eigenvalues may have other negative ends.
    why = NO_WORK if -1 in numbers else why
    if routine.startswith("CSR"):  # The others count a sparse matrix's entries.
        numbers = numbers[:1]
    case = _case(routine, max(numbers) / 50, numbers[:1], why)
    # Upstream's leading dimensions that are too short. Each new draw costs a start of seconds.
    too_short = {0} if routine == "LASWP" else {2, 5}
    return case._replace(is_slight=True) if too_short & {*numbers[1:3]} else case


def _sparse(routine: str, sides: Sequence[int], block: int, why: str | None) -> Case:
    """A size that a routine does not use is -1."""
    used = [side for side in sides if side != -1]
    return _case(routine, max(used, default=1) * max(block / 4, 1) / 600, used, why)


def _rocsparse(_: str, m: int, n: int, k: int, nnz: int, *rest: Any) -> Case:
    *blocks, x, y, z = rest[:-3]
    file, function, category = map(_text, rest[-3:])
    why = _CATEGORIES.get(category, UNAVAILABLE) if file == "*" else UNAVAILABLE
    if function.endswith("_extra"):  # Each has a matrix of its own, of a size that is not told.
        return Case(function.removesuffix("_extra"), left_out=LARGE)
    grid = x * y * z
    return _sparse(function, (m, n, k, nnz, grid if grid > 1 else -1), max(blocks), why)


def _hipsparse(listed: Listed) -> Case:
    if function := re.search(r'function: "(\w+)"', listed.parameter):
        sizes = re.findall(r"\b(?:M|N|K|nnz|block_dim): (-?\d+)", listed.parameter)
        *sides, block = map(int, sizes)
        return _sparse(function[1], sides, block, None)
    routine = listed.group.partition("/")[0]
    if routine.endswith("_bin"):  # Debian does not have these matrices.
        return _case(routine.removesuffix("_bin"), 1, why=UNAVAILABLE)
    # The sizes come first. Where they are not shown, they are small.
    numbers = _numbers(listed.parameter) if re.match(r"\(?-?\d+(,|$)", listed.parameter) else [2]
    why = NO_WORK if "bad_arg" in listed.test else None
    return _case(routine, max(numbers) / 600, numbers[:1], why)


_TRANSFORM = re.compile(r"/((?:complex|real)_(?:forward|inverse))_len_([\d_]+)_\D+_batch_(\d+)")
_FFT_TESTS = re.compile("RunR2C|OutplaceOnly|hermitian_single_small|hipGraph_execution")


def _fft(listed: Listed) -> Case:
    """Each case compiles its kernels, so a routine is as wide as a kind of transform."""
    if "bitwise_repro" in listed.name or listed.group.startswith("manual"):
        return Case("", left_out=UNAVAILABLE)  # They need a file or options from the user.
    if not (transform := _TRANSFORM.search(listed.test)) or "argument_valid" in listed.group:
        if _FFT_TESTS.search(listed.test):
            return Case(listed.test)
        computes = re.search("simple_multi|callback|_large|rtc_|workmem|symmetrizer", listed.test)
        return Case("", left_out=LARGE if computes else NO_WORK)
    lengths = [int(length) for length in transform[2].split("_")]
    feature = re.search("hipfftw|callback|Stream|scaling", listed.group)
    routine = feature[0].lower() if feature else f"{transform[1]}_{len(lengths)}d"
    return _case(routine, math.prod(lengths) * int(transform[3]) / 1024, lengths)


def _random(listed: Listed, slow: str) -> Case:
    """A routine is a distribution, or in the tests that try each generator, that generator."""
    test = listed.test.partition("/")[0]
    computes = "parity" in test or re.search("_dist(_|$)|generate_|_test$", test)
    host = "_host" in test or ("_host_test" in listed.group and "parity" not in test)
    if not computes or host or re.search("neg_|_param|ordering|range|basic", listed.name):
        return Case("", left_out=NO_WORK)
    if "hipgraph" in listed.group or "wrapper" in listed.group:
        test = "graphs" if "hipgraph" in listed.group else "C++"
    elif listed.group.startswith("rocrand_generate") and "parity" not in test:
        size = 2 if "lambdas" in test else 1
        return Case(f"generator_{listed.parameter}", size)
    return Case(test, 2 if re.search(slow, listed.parameter) else 1)


# Their states take the virtual GPU long to set up.
def _rocrand(listed: Listed) -> Case:
    return _random(listed, "40[1267]|405|xorwow|mrg|lfsr|mt19937")


def _hiprand(listed: Listed) -> Case:
    return _random(listed, "40[0124]|xorwow|mrg|mt19937")


_BLAS, _SOLVER = "rocblas-tensile", "rocsolver"
_DATA = ("--data", "{data}")
# Without the option, an error of HIP counts as a skip.
_FFT = ("--seed", "{seed}", "--skip_runtime_fails", "false")
SUITES = {
    "rocblas": Suite(
        "rocBLAS",
        "rocblas-test",
        _of_record,
        [_BLAS],
        layout=Layout(576, "64s64x64s64xd80x3q16x7q108xB", _rocblas),
        arguments=_DATA,
        variables={"ROCBLAS_TEST_NO_SIGACTION": "1"},
    ),
    "hipblas": Suite(
        "hipBLAS",
        "hipblas-test",
        _of_record,
        [_BLAS],
        also={_SOLVER: "gels|geqrf|getr[fis]"},
        layout=Layout(544, _HIPBLAS_FIELDS, _hipblas, _with_usable_sizes),
        arguments=_DATA,
        variables={"HIPBLAS_TEST_NO_SIGACTION": "1"},
    ),
    "hipblaslt": Suite(
        "hipBLASLt",
        "hipblaslt-test",
        _hipblaslt_listed,
        ["hipblaslt"],
        also={"hipblaslt-fp8": "matmul_f8"},
        layout=Layout(4072, "64s64s64s1360xq248xq248xq1528xi56x16s16s92xi", _hipblaslt),
        arguments=_DATA,
    ),
    "rocsolver": Suite(
        "rocSOLVER",
        "rocsolver-test",
        _solver,
        [_BLAS, _SOLVER],
        also={"rocsparse": "CSR"},
        variables={"ROCSOLVER_TEST_DATA": "{home}/../hipsolver/data"},
    ),
    "hipsolver": Suite(
        "hipSOLVER",
        "hipsolver-test",
        _solver,
        [_BLAS, _SOLVER],
        also={"rocsparse": "CSR"},
        variables={"HIPSOLVER_TEST_DATA": "{home}/data"},
    ),
    "rocsparse": Suite(
        "rocSPARSE",
        "rocsparse-test",
        _of_record,
        ["rocsparse"],
        layout=Layout(800, "9i4x3i385x128s64s64x32s", _rocsparse),
        variables={"ROCSPARSE_CLIENTS_TEST_DATA_DIR": "{scratch}/"},
    ),
    "hipsparse": Suite("hipSPARSE", "hipsparse-test", _hipsparse, ["rocsparse"]),
    "rocfft": Suite("rocFFT", "rocfft-test", _fft, ["rocfft"], arguments=_FFT),
    "hipfft": Suite("hipFFT", "hipfft-test", _fft, ["rocfft"], arguments=_FFT),
    "rocrand": Suite("rocRAND", "test_*", _rocrand, ["rocrand"]),
    "hiprand": Suite("hipRAND", "test_*", _hiprand, ["rocrand"]),
}
