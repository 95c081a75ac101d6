# Derived from variants/; do not edit.
gfx_target:
  - "gfx1010"
gfx_machine:
  - "0x33"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1010 gfx1011 gfx1012"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1010"
