"""cupyx.jit reads a kernel's source, so it must be in a file."""

import cupy
from cupyx import jit


@jit.rawkernel()
def square(x):
    shape = x.shape
    if jit.threadIdx.x < shape[0]:
        x[jit.threadIdx.x] *= x[jit.threadIdx.x]


values = cupy.arange(4.0)
square[1, 8](values)
print(values)
