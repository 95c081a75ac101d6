# Derived from variants/targets.yaml.
gfx_target:
  - "gfx942"
gfx_machine:
  - "0x4c"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx942"
ggml_same_code:
  - "gfx942"
