"""The self-test's inputs, and the CPU's answer to compare the GPU's with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """`batch` times alpha * A(m x k) * B(k x n) + beta * C(m x n), column-major."""

    routine: str
    m: int
    n: int  # 1 for a gemv.
    k: int
    batch: int
    own_stream: bool
    alpha: float
    beta: float
    a: tuple[float, ...]
    b: tuple[float, ...]
    c: tuple[float, ...]


def self_test_problems() -> tuple[Problem, ...]:
    """GEMM runs a Tensile kernel, and gemv one from rocBLAS's kernel pack."""
    return (
        _problem("hipblasSgemm", n=20),
        _problem("hipblasHgemm", n=20, largest=7),
        _problem("hipblasSgemv", n=1),
        _problem("hipblasSgemmStridedBatched", n=20, batch=3, own_stream=True),
    )


def ggml_problem() -> Problem:
    """One token through Q8_0 weights: the kernels that generate text."""
    # Rows as long as a model's: one warp covers a short one, and the others would go untested.
    generator, m, k = random.Random("ggml"), 8, 4096
    a, b = (list(map(float, generator.choices(range(-127, 128), k=n))) for n in (m * k, k))
    # ggml quantises B too, each 32 values to 127 steps of their largest. So that stays exact.
    b[::32] = [127.0] * (k // 32)
    return Problem("ggml_mul_mat", m, 1, k, 1, False, 1.0, 0.0, tuple(a), tuple(b), (0.0,) * m)


def expected(p: Problem) -> list[float]:
    def element(item: int, row: int, column: int) -> float:
        a, b = item * p.m * p.k + row, (item * p.n + column) * p.k
        product = sum(p.a[a + i * p.m] * p.b[b + i] for i in range(p.k))
        return p.alpha * product + p.beta * p.c[(item * p.n + column) * p.m + row]

    return [
        element(item, row, column)
        for item in range(p.batch)
        for column in range(p.n)
        for row in range(p.m)
    ]


def mismatch(problem: Problem, actual: Sequence[float]) -> str | None:
    wanted = expected(problem)
    wrong = [i for i, (got, want) in enumerate(zip(actual, wanted, strict=True)) if got != want]
    if not wrong:
        return None
    column, row = divmod(wrong[0] % (problem.m * problem.n), problem.m)
    return (
        f"{problem.routine} got {len(wrong)} of {len(wanted)} values wrong "
        f"(at row {row}, column {column}: {actual[wrong[0]]:g}, not {wanted[wrong[0]]:g})"
    )


def _problem(
    routine: str, n: int, largest: int = 9, batch: int = 1, own_stream: bool = False
) -> Problem:
    # Integers are exact in any order of summation, in FP16 up to 2048, so no tolerance is needed.
    generator, m, k = random.Random(routine), 24, 16

    def values(count: int) -> tuple[float, ...]:
        return tuple(float(generator.randint(-largest, largest)) for _ in range(batch * count))

    matrices = values(m * k), values(k * n), values(m * n)
    return Problem(routine, m, n, k, batch, own_stream, 2.0, -3.0, *matrices)
