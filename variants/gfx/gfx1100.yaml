# Derived from variants/; do not edit.
gfx_target:
  - "gfx1100"
gfx_machine:
  - "0x41"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1100"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1100"
