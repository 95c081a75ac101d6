"""Calls rocSOLVER at sizes that take several waves. For each case, prints an error and a checksum.

The arguments are the precisions, such as sdcz, and then any cases to keep to. An error is in
units of the size times the precision, so a right result is near 1 or below.
"""

import ctypes
import json
import sys
import zlib
from ctypes import byref, c_double, c_float, c_int64, c_size_t, c_void_p

import numpy as np

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
UPPER, LOWER = 121, 122
VECTORS, TRIDIAGONAL, ASCENDING = 211, 212, 252
solver, handle = ctypes.CDLL("librocsolver.so.0"), c_void_p()
outputs = []


class Pointers(list):
    """Matrices that are passed as an array of pointers."""


def upload(array):
    pointer, content = c_void_p(), array.tobytes("F")
    assert not solver.hipMalloc(byref(pointer), c_size_t(len(content)))
    assert not solver.hipMemcpy(pointer, content, c_size_t(len(content)), 1)
    return pointer


def call(routine, *arguments):
    """Arrays are copied there and back. A batch's last index counts its matrices."""
    copies = []

    def convert(argument):
        if isinstance(argument, Pointers):
            return upload(np.array([convert(each).value for each in argument], np.uint64))
        if isinstance(argument, np.ndarray):
            copies.append((argument, upload(argument)))
            return copies[-1][1]
        return c_int64(argument) if isinstance(argument, int) else argument

    if status := getattr(solver, f"rocsolver_{routine}")(handle, *map(convert, arguments)):
        sys.exit(f"{routine} returned {status}")
    for array, pointer in copies:
        content = ctypes.create_string_buffer(array.nbytes)
        assert not solver.hipMemcpy(content, pointer, c_size_t(array.nbytes), 2)
        outputs.append(content.raw)
        array[...] = np.frombuffer(content, array.dtype).reshape(array.shape, order="F")


def integers(*shape):
    return np.full(shape, -7, np.int32)


def random(t, *shape):
    generator = np.random.default_rng(shape)
    real, imaginary = generator.uniform(-1, 1, (2, *shape))
    return (real + 1j * imaginary if t in "cz" else real).astype(TYPES[t])


def real_of(t):
    return {"c": "s", "z": "d"}.get(t, t)


def scalar(t, value):
    return c_float(value) if real_of(t) == "s" else c_double(value)


def hermitian(t, n):
    return (a := random(t, n, n)) + a.conj().T


def triangle(a, fill):
    return np.triu(a) if fill == UPPER else np.tril(a)


def error(actual, expected):
    unit = len(expected) * np.finfo(actual.dtype).eps * abs(expected).max()
    return abs(actual - expected).max() / unit


def same(actual, expected):
    return 0 if np.array_equal(actual, expected) else np.inf


def eigenpair_errors(a, values, vectors):
    yield error(values, np.linalg.eigvalsh(a.astype(complex)))
    yield error(a @ vectors, vectors * values)
    yield error(vectors.conj().T @ vectors, np.eye(len(values)))


def potrf(t, n=45):
    a = hermitian(t, n) + n * np.eye(n, dtype=TYPES[t])
    expected, info = np.linalg.cholesky(a), np.full(1, -7, np.int64)
    call(f"{t}potrf_64", UPPER, n, u := triangle(a, UPPER), n, info)
    yield from (error(u, expected.conj().T), same(info, [0]))
    batch, info = Pointers([triangle(a, LOWER), a.copy()]), integers(2)
    batch[1][40, 40] = -1
    call(f"{t}potrf_batched", LOWER, n, batch, n, info, 2)
    yield from (error(batch[0], expected), same(info, [0, 41]))


def getri(t, n=40):
    a = np.roll(random(t, n, n) + n * np.eye(n, dtype=TYPES[t]), 3, axis=0)
    batch, pivots, info = (
        Pointers([a.copy(), a * (np.arange(n) != 35)]),
        integers(n, 2),
        integers(2),
    )
    call(f"{t}getrf_batched", n, n, batch, n, pivots, n, info, 2)
    call(f"{t}getri_batched", n, batch, n, pivots, n, info, 2)
    yield from (error(batch[0], np.linalg.inv(a)), same(info, [0, 36]))


def product_of_factors(factors, pivots, fill, done):
    """What Bunch and Kaufman's first `done` columns, and the rest, were made from."""
    n, pivots = len(factors), pivots.copy()
    if fill == UPPER:
        factors, pivots = factors[::-1, ::-1], (np.sign(pivots) * (n + 1) - pivots)[::-1]
    a, steps, k = np.tril(factors) + np.tril(factors, -1).T, [], 0
    while k < done:
        steps.append((k, k := k + (1 if pivots[k] > 0 else 2)))
    for start, end in reversed(steps):
        below, block = a[end:, start:end].copy(), a[start:end, start:end]
        a[end:, end:] += below @ block @ below.T
        a[end:, start:end] = below @ block
        a[start:end, end:] = a[end:, start:end].T
        pair = [end - 1, abs(pivots[start]) - 1]
        a[pair, start:] = a[pair[::-1], start:]
        a[start:, pair] = a[start:, pair[::-1]]
    return a[::-1, ::-1] if fill == UPPER else a


def indefinite(t, n):
    a = (a := random(t, n, n)) + a.T
    a[20] = a[:, 20] = 0
    return a


def sytf2(t, routine="sytf2", n=40):
    for fill in UPPER, LOWER:
        a, pivots, info = indefinite(t, n), integers(n, 2), integers(2)
        batch = Pointers([triangle(a, fill), triangle(2 * a, fill)])
        call(f"{t}{routine}_batched", fill, n, batch, n, pivots, n, info, 2)
        yield from (same(info > 0, [True, True]), same(pivots[:, 0], pivots[:, 1]))
        yield error(product_of_factors(batch[1], pivots[:, 1], fill, n), 2 * a)


def sytrf(t):
    # Large enough for the workspace, which the second matrix overran.
    return sytf2(t, "sytrf", 130)


def lasyf(t, n=70, most=20):
    for fill in UPPER, LOWER:
        a, pivots, done = indefinite(t, n), integers(n), integers(1)
        call(f"{t}lasyf", fill, n, most, done, factors := triangle(a, fill), n, pivots, integers(1))
        yield same(most - 1 <= done[0] <= most, True)
        yield error(product_of_factors(factors, pivots, fill, done[0]), a)


def tridiagonal(d, e):
    return np.diag(d) + np.diag(e[:-1], 1) + np.diag(e[:-1], -1)


def stein(t, n=60):
    """Three blocks. The last is Wilkinson's, with pairs of nearly equal eigenvalues."""
    d, e = random(real_of(t), 2, n)
    d[-21:], e[-21:], e[[9, n - 22]] = abs(np.arange(21) - 10), 1, 0
    a = tridiagonal(d, e)
    parts = slice(10), slice(10, n - 21), slice(n - 21, n)
    values = [np.linalg.eigvalsh(a[part, part].astype(float))[-6:] for part in parts]
    values, blocks = np.concatenate(values).astype(d.dtype), np.repeat(np.int32([1, 2, 3]), 6)
    ends, z, info = np.int32([10, n - 21, n]), np.zeros((n, 18), TYPES[t]), integers(1)
    call(f"{t}stein", n, d, e, np.int32([18]), values, blocks, ends, z, n, integers(n), info)
    yield from (same(info, [0]), error(a @ z, z * values), error(z.T @ z, np.eye(18)))


def syevj(t):
    routine = t + ("heevj" if t in "cz" else "syevj")
    for n, fill in (17, UPPER), (20, LOWER):
        a, values = hermitian(t, n), np.zeros(n, TYPES[real_of(t)])
        what = ASCENDING, VECTORS, fill, n, (vectors := triangle(a, fill)), n, scalar(t, 0)
        call(routine, *what, values[:1].copy(), 30, integers(1), values, integers(1))
        yield from eigenpair_errors(a, values, vectors)


def stedc(t, n=35):
    """Its waves lose each other at an eigenvalue that stands alone."""
    (d, e), vectors = random(real_of(t), 2, n), np.zeros((n, n), TYPES[t])
    e[::2] = 0
    a = tridiagonal(d, e)
    call(f"{t}stedc", TRIDIAGONAL, n, d, e, vectors, n, integers(1))
    return eigenpair_errors(a, d, vectors)


def main(*cases):
    assert not solver.rocblas_create_handle(byref(handle))
    precisions, *wanted = sys.argv[1:]
    for case in cases:
        for t in precisions if case.__name__ in wanted or not wanted else "":
            outputs.clear()
            worst = float(np.max([*case(t)]))
            print(json.dumps([t + case.__name__, worst, zlib.crc32(b"".join(outputs))]), flush=True)


if __name__ == "__main__":
    main(potrf, getri, sytf2, sytrf, lasyf, stein, syevj, stedc)
