# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1034"
gfx_machine:
  - "0x3e"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
