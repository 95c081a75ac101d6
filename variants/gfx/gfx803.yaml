# Derived from variants/; do not edit.
gfx_target:
  - "gfx803"
gfx_machine:
  - "0x2a"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx803"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx803"
