# Derived from variants/; do not edit.
gfx_target:
  - "gfx1012"
gfx_machine:
  - "0x35"
rocblas_from:
  - "gfx1010"
rocblas_same_code:
  - "gfx1010 gfx1011 gfx1012"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1012"
