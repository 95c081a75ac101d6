# Derived from variants/; do not edit.
gfx_target:
  - "gfx1011"
gfx_machine:
  - "0x34"
rocblas_from:
  - "gfx1010"
rocblas_same_code:
  - "gfx1010 gfx1011 gfx1012"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1011"
