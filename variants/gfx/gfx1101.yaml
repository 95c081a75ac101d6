# Derived from variants/; do not edit.
gfx_target:
  - "gfx1101"
gfx_machine:
  - "0x46"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1101"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1101"
