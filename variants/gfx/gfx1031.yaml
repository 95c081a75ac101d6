# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1031"
gfx_machine:
  - "0x37"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
