# Derived from variants/; do not edit.
gfx_target:
  - "gfx906"
gfx_machine:
  - "0x2f"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx906"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx906"
