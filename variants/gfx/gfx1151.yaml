# Derived from variants/; do not edit.
gfx_target:
  - "gfx1151"
gfx_machine:
  - "0x4a"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1151"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1151"
