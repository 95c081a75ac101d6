# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1036"
gfx_machine:
  - "0x45"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
