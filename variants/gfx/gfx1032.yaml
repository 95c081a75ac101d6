# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1032"
gfx_machine:
  - "0x38"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
