"""The self-test's inputs, and the CPU's answer to compare the GPU's with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """alpha * A(m x k) * B(k x n) + beta * C(m x n), column-major. A gemv has n = 1."""

    routine: str
    m: int
    n: int
    k: int
    alpha: float
    beta: float
    a: tuple[float, ...]
    b: tuple[float, ...]
    c: tuple[float, ...]


def self_test_problems() -> tuple[Problem, ...]:
    """GEMM runs a Tensile kernel, and gemv one from rocBLAS's kernel pack."""
    return (
        _problem("hipblasSgemm", 24, 20, 16, largest=9),
        _problem("hipblasHgemm", 24, 20, 16, largest=7),
        _problem("hipblasSgemv", 24, 1, 16, largest=9),
    )


def expected(p: Problem) -> list[float]:
    return [
        p.alpha * sum(p.a[row + i * p.m] * p.b[i + column * p.k] for i in range(p.k))
        + p.beta * p.c[row + column * p.m]
        for column in range(p.n)
        for row in range(p.m)
    ]


def mismatch(problem: Problem, actual: Sequence[float]) -> str | None:
    wanted = expected(problem)
    wrong = [i for i, (got, want) in enumerate(zip(actual, wanted, strict=True)) if got != want]
    if not wrong:
        return None
    column, row = divmod(wrong[0], problem.m)
    return (
        f"{problem.routine} got {len(wrong)} of {len(wanted)} values wrong "
        f"(at row {row}, column {column}: {actual[wrong[0]]:g}, not {wanted[wrong[0]]:g})"
    )


def _problem(routine: str, m: int, n: int, k: int, largest: int) -> Problem:
    # Integers are exact in any order of summation, in FP16 up to 2048, so no tolerance is needed.
    generator = random.Random(routine)

    def values(count: int) -> tuple[float, ...]:
        return tuple(float(generator.randint(-largest, largest)) for _ in range(count))

    return Problem(routine, m, n, k, 2.0, -3.0, values(m * k), values(k * n), values(m * n))
