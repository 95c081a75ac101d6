# Derived from variants/; do not edit.
gfx_target:
  - "gfx900"
gfx_machine:
  - "0x2c"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx900 gfx90c"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx900"
