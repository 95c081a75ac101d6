"""Checks an installed ROCm stack: GPUs, linkage, kernel files and a matmul."""

__version__ = "0.2.0"
