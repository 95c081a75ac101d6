"""Checks an installed ROCm stack: GPUs, linkage, kernel files and a self-test."""

__version__ = "0.3.0"
