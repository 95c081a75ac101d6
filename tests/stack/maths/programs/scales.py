"""Calls rocSOLVER's eigensolvers on batches of small and large matrices. Used like races.py."""

import numpy as np
from races import (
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


def gesdd(t, n=17):
    """It squares the matrix, so its range is half as wide."""
    b = Batch(t, n, [float(np.sqrt(scale)) for scale in SCALES[real_of(t)]])
    left, right = (b.vectors, n, n * n), (b.a.copy(), n, n * n)
    b.call("gesdd", SINGULAR, SINGULAR, n, n, b.a.copy(), n, n * n, b.values, n, *left, *right)
    yield same(b.info, [0] * b.count)
    for i in range(b.count):
        yield error(b.values[:, i], np.linalg.svd(b.a[..., i].astype(complex))[1])


if __name__ == "__main__":
    main(syev, sterf, syevd, syevdj, syevdx, syevx, gesdd)
