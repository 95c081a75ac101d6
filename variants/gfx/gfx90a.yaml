# Derived from variants/; do not edit.
gfx_target:
  - "gfx90a"
gfx_machine:
  - "0x3f"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx90a"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx90a"
