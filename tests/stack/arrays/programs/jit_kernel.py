"""cupyx.jit reads a kernel's source, so it must be in a file."""

import cupy
from cupyx import jit


@jit.rawkernel()
def square(x):
    x[jit.threadIdx.x] *= x[jit.threadIdx.x]


values = cupy.arange(4.0)
square[1, 4](values)
print(values)
