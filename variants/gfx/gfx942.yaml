# Derived from variants/; do not edit.
gfx_target:
  - "gfx942"
gfx_machine:
  - "0x4c"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx942"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx942"
