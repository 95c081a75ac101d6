"""Calls rocSOLVER's eigensolvers on batches of small and large matrices. Used like races.py."""

import numpy as np
from races import (
    ASCENDING,
    LOWER,
    TYPES,
    VECTORS,
    call,
    error,
    hermitian,
    integers,
    main,
    real_of,
    same,
    scalar,
)

NO_VECTORS, ALL, BY_VALUE, BY_INDEX, SINGULAR = 213, 231, 232, 233, 192
SCALES = {"s": [1e-3, 1, 1e-8, 1e-15, 1e15], "d": [1e-17, 1, 1e-70, 1e-140, 1e140]}


class Batch:
    """One matrix for each scale, and a diagonal one."""

    def __init__(self, t, n, scales=None):
        scales = scales or SCALES[real_of(t)]
        a = hermitian(t, n)
        self.a = np.stack([a * s for s in scales] + [np.diag(np.diag(a)) * scales[0]], axis=-1)
        self.t, self.n, self.count = t, n, len(scales) + 1
        self.vectors, self.info = self.a.copy(), integers(self.count)
        self.values = np.zeros((n, self.count), TYPES[real_of(t)])

    def call(self, routine, *arguments):
        name = routine.replace("sy", "he") if self.t in "cz" else routine
        call(f"{self.t}{name}_strided_batched", *arguments, self.info, self.count)

    def errors(self, part=slice(None), with_vectors=True):
        yield same(self.info, [0] * self.count)
        for i in range(self.count):
            size = abs(self.a[..., i]).max()
            a = self.a[..., i] / size
            expected = np.linalg.eigvalsh(a.astype(complex))[part]
            values = self.values[: len(expected), i] / size
            vectors = self.vectors[:, : len(expected), i]
            yield error(values, expected)
            if with_vectors:
                yield error(a @ vectors, vectors * values)
                yield error(vectors.conj().T @ vectors, np.eye(len(values)))


def syev(t, routine="syev", n=12, job=VECTORS):
    b = Batch(t, n)
    b.call(routine, job, LOWER, n, b.vectors, n, n * n, b.values, n, b.values.copy(), n)
    return b.errors(with_vectors=job == VECTORS)


def sterf(t):
    return syev(t, job=NO_VECTORS)


def syevd(t):
    return syev(t, "syevd", 33)


def syevdj(t, n=33):
    b = Batch(t, n)
    b.call("syevdj", VECTORS, LOWER, n, b.vectors, n, n * n, b.values, n)
    return b.errors()


def some(b, routine, which, first, last):
    """Those above 0, or from `first` to `last`."""
    n, found, iterates = b.n, integers(b.count), routine == "syevx"
    bounds = scalar(b.t, 0), scalar(b.t, np.inf)
    given = VECTORS, which, LOWER, n, b.a.copy(), n, n * n, *bounds, first, last
    results = found, b.values, n, b.vectors, n, n * n
    if iterates:
        results = scalar(b.t, 0), *results, integers(n, b.count), n
    b.call(routine, *given, *results)
    return found


def syevdx(t, n=17):
    yield same(some(b := Batch(t, n), "syevdx", BY_INDEX, 3, 14), [12] * b.count)
    yield from b.errors(slice(2, 14))
    found = some(b := Batch(t, n), "syevdx", BY_VALUE, 0, 0)
    yield same(found, (np.linalg.eigvalsh(b.a.T) > 0).sum(axis=1))


def syevx(t, n=40):
    yield same(some(b := Batch(t, n), "syevx", ALL, 0, 0), [n] * b.count)
    yield from b.errors()


def syevj(t):
    """One wave, several, and the blocked method."""
    for n in 5, 18, 60:
        b = Batch(t, n, SCALES[real_of(t)][1 if n < 60 else 3 :])
        residuals = b.values[0].copy()
        given = ASCENDING, VECTORS, LOWER, n, b.vectors, n, n * n, scalar(t, 0)
        b.call("syevj", *given, residuals, 30, integers(b.count), b.values, n)
        yield from b.errors()
        yield error(
            residuals.astype(b.values.dtype) / abs(b.values).max(axis=0) + 1, np.ones(b.count)
        )


def singular_values(b, routine, *options):
    n, left, right = b.n, b.vectors, b.a.copy()
    given = SINGULAR, SINGULAR, n, n, b.a.copy(), n, n * n, *options
    b.call(routine, *given, b.values, n, left, n, n * n, right, n, n * n)
    for i in np.flatnonzero(b.info == 0):
        yield error(b.values[:, i], np.linalg.svd(b.a[..., i].astype(complex))[1])


def gesvdj(t, n=12):
    b = Batch(t, n)
    yield from singular_values(b, "gesvdj", scalar(t, 0), b.values[0].copy(), 30, integers(b.count))
    yield same(b.info, [0] * b.count)


def gesdd(t):
    """It squares the matrix twice, so its range is half as wide, and it refuses what is beyond."""
    inside = [1, 3e-10, 1e8] if real_of(t) == "s" else [1, 1e-77, 1e75]
    for n in 12, 17:
        b = Batch(t, n, [*inside, *SCALES[real_of(t)][-2:]])
        yield from singular_values(b, "gesdd")
        yield same(b.info != 0, [False, False, False, True, True, False])


if __name__ == "__main__":
    main(syev, sterf, syevd, syevdj, syevdx, syevx, syevj, gesvdj, gesdd)
