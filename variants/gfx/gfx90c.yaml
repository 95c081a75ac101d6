# Derived from variants/; do not edit.
gfx_target:
  - "gfx90c"
gfx_machine:
  - "0x32"
rocblas_from:
  - "gfx900"
rocblas_same_code:
  - "gfx900 gfx90c"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx90c"
