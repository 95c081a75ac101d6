"""A product of matrices, and the CPU's answer to compare a GPU's with."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple


class Problem(NamedTuple):
    """`batch` times alpha * A(m x k) * B(k x n) + beta * C(m x n), column-major."""

    routine: str
    m: int
    n: int  # 1 for a gemv.
    k: int
    batch: int
    alpha: int
    beta: int
    a: Sequence[int]
    b: Sequence[int]
    c: Sequence[int]


def expected(p: Problem) -> list[int]:
    def element(item: int, column: int, row: int) -> int:
        a, b = item * p.m * p.k + row, (item * p.n + column) * p.k
        total = sum(p.a[a + i * p.m] * p.b[b + i] for i in range(p.k))
        return p.alpha * total + p.beta * p.c[(item * p.n + column) * p.m + row]

    return [element(*place) for place in product(range(p.batch), range(p.n), range(p.m))]


def mismatches(problem: Problem, actual: Sequence[float]) -> list[str]:
    wanted = expected(problem)
    wrong = [i for i, (got, want) in enumerate(zip(actual, wanted, strict=True)) if got != want]
    if not wrong:
        return []
    column, row = divmod(wrong[0] % (problem.m * problem.n), problem.m)
    first = f"at row {row}, column {column}: {actual[wrong[0]]:g}, not {wanted[wrong[0]]:g}"
    return [f"{problem.routine} got {len(wrong)} of {len(wanted)} values wrong ({first})"]
