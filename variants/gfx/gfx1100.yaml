# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1100"
gfx_machine:
  - "0x41"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1100"
ggml_same_code:
  - "gfx1100"
