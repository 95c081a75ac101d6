# Derived from variants/; do not edit.
gfx_target:
  - "gfx908"
gfx_machine:
  - "0x30"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx908"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx908"
