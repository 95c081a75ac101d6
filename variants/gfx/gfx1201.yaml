# Derived from variants/; do not edit.
gfx_target:
  - "gfx1201"
gfx_machine:
  - "0x4e"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1201"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1201"
