"""Stands in for cupy_backends.cuda.libs.nccl, which would link to RCCL."""

raise ImportError(
    "CuPy's NCCL module needs RCCL, which rocm-stack does not have.\n"
    "Fix: copy arrays between GPUs with cupy.asarray, or use MPI"
)
