# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1151"
gfx_machine:
  - "0x4a"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1151"
ggml_same_code:
  - "gfx1151"
