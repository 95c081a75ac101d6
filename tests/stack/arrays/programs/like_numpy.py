"""On each GPU, prints what CuPy computes otherwise than NumPy and SciPy, and then the count."""

import cupy
import cupyx.scipy.sparse
import numpy
import scipy.sparse

PHILOX = cupy.cuda.curand.CURAND_RNG_PSEUDO_PHILOX4_32_10
SAXPY = """
extern "C" __global__ void saxpy(const {0} *x, {0} *y, int n) {{
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n) y[i] += 3 * x[i];
}}"""


def raw_kernel(xp, x):
    if xp is numpy:
        return 4 * x
    y, name = x.copy(), {4: "float", 8: "double"}[x.itemsize]
    cupy.RawKernel(SAXPY.format(name), "saxpy")((12,), (256,), (x, y, numpy.int32(x.size)))
    return y


def csr_product(xp, dense, x):
    return (scipy if xp is numpy else cupyx.scipy).sparse.csr_matrix(dense) @ x


def csr_product_with_long_indices(xp, dense, x):
    matrix = (scipy if xp is numpy else cupyx.scipy).sparse.csr_matrix(dense)
    matrix.indices, matrix.indptr = matrix.indices.astype("int64"), matrix.indptr.astype("int64")
    return matrix @ x


def eigh(xp, a):
    """A vector's sign is free, so the matrix is put together again."""
    values, vectors = xp.linalg.eigh(a)
    return xp.vstack([values, (vectors * values) @ vectors.T])


def svd(xp, a):
    left, values, right = xp.linalg.svd(a)
    return xp.vstack([values, (left * values) @ right])


def cases(dtype):
    random = numpy.random.default_rng(0)
    x, a = random.standard_normal(3000, dtype), random.standard_normal((24, 24), dtype)
    positive = a @ a.T + 24 * numpy.eye(24, dtype=dtype)
    return {
        "elementwise": (lambda xp, x: xp.sin(x) * xp.exp(x), x),
        "sum": (lambda xp, x: abs(x).sum(), x),
        "matmul": (lambda xp, a, b: a @ b, a, positive),
        "sort": (lambda xp, x: xp.sort(x), x),
        "argsort": (lambda xp, a: a.argsort().astype(a.dtype), a),
        "cumsum": (lambda xp, x: x.cumsum(), x),
        "histogram": (lambda xp, x: xp.histogram(x, [-1, 0, 0.5, 4])[0].astype(x.dtype), x),
        "solve": (lambda xp, a, b: xp.linalg.solve(a, b), positive, a),
        "cholesky": (lambda xp, a: xp.linalg.cholesky(a), positive),
        "eigh": (eigh, positive),
        "svd": (svd, a),
        "fft": (lambda xp, x: xp.fft.fft(x), x[:96]),
        "csr": (csr_product, a * (a > 0.5), x[:24]),
        "csr of int64": (csr_product_with_long_indices, a * (a > 0.5), a),
        "RawKernel": (raw_kernel, x),
    }


def agrees(function, *inputs):
    wanted, got = function(numpy, *inputs), function(cupy, *map(cupy.asarray, inputs)).get()
    tolerance = 100 * numpy.finfo(wanted.dtype).eps * abs(wanted).max()
    same_kind = (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
    return same_kind and (abs(got - wanted) <= tolerance).all()


def repeats(draw):
    first, again, other = (draw(seed).get() for seed in (1, 1, 2))
    uniform = abs(first.mean() - 0.5) < 0.05 and 0 <= first.min() < 0.01 < 0.99 < first.max() <= 1
    return uniform and (first == again).all() and (first != other).mean() > 0.99


def generator(seed):
    return cupy.random.Generator(cupy.random.Philox4x3210(seed, size=2048)).random(2000)


def legacy(seed):
    return cupy.random.RandomState(seed, PHILOX).rand(2000)


for device in range(cupy.cuda.runtime.getDeviceCount()):
    with cupy.cuda.Device(device):
        outcomes = {
            f"{name} in {dtype}": agrees(*case)
            for dtype in ("float32", "float64")
            for name, case in cases(dtype).items()
        }
        drawn = cupy.random.RandomState(1, PHILOX).choice(50, 50, replace=False)
        outcomes["choice"] = sorted(drawn.tolist()) == [*range(50)] != drawn.tolist()
        outcomes |= {draw.__name__: repeats(draw) for draw in (generator, legacy)}
    for name in (name for name, right in outcomes.items() if not right):
        print("WRONG:", name)
    target = cupy.cuda.runtime.getDeviceProperties(device)["gcnArchName"].decode()
    print(f"{target.partition(':')[0]}: {sum(outcomes.values())} right")
