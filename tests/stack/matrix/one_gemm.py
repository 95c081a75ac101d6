"""Uses this environment's hipBLAS as any program does, and exits with 1 if a call fails."""

import argparse
import ctypes
import importlib
import sys
from ctypes import byref, c_float, c_size_t, c_void_p
from pathlib import Path

NORMAL, TO_DEVICE, TO_HOST = 111, 1, 2
Matrix = c_float * 4

parser = argparse.ArgumentParser()
parser.add_argument("--library", default=next(Path(sys.prefix).glob("lib/libhipblas.so.?")))
parser.add_argument("--preload", action="store_true")
parser.add_argument("--before", metavar="MODULE")
parser.add_argument("--after", metavar="MODULE")
options = parser.parse_args()


def call(function, *arguments):
    # Through hipBLAS's handle, each function is that of the library which hipBLAS is linked to.
    if status := blas[function](*arguments):
        sys.exit(f"{function} returned {status}")


def upload(*values):
    pointer = c_void_p()
    call("hipMalloc", byref(pointer), c_size_t(16))
    call("hipMemcpy", pointer, Matrix(*values), c_size_t(16), TO_DEVICE)
    return pointer


if options.before:
    importlib.import_module(options.before)
blas = ctypes.CDLL(options.library)
if options.preload:
    blas.rocblas_initialize()
if options.after:
    call("hipInit", 0)
    importlib.import_module(options.after)

handle, one, result = c_void_p(), byref(c_float(1)), Matrix()
call("hipblasCreate", byref(handle))
a, b, c = upload(1, 2, 3, 4), upload(5, 6, 7, 8), upload(0, 0, 0, 0)
call("hipblasSgemm", handle, NORMAL, NORMAL, 2, 2, 2, one, a, 2, b, 2, one, c, 2)
# This one comes from the kernel pack, and not from Tensile.
call("hipblasSscal", handle, 4, byref(c_float(2)), c, 1)
call("hipMemcpy", result, c, c_size_t(16), TO_HOST)
print("the GEMM is", "right" if list(result) == [46, 68, 62, 92] else list(result))
