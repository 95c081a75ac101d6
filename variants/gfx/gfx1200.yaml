# Derived from variants/; do not edit.
gfx_target:
  - "gfx1200"
gfx_machine:
  - "0x48"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1200"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1200"
