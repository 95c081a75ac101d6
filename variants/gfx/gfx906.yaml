# Derived from variants/targets.yaml.
gfx_target:
  - "gfx906"
gfx_machine:
  - "0x2f"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx906"
ggml_same_code:
  - "gfx906"
