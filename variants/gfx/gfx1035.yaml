# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1035"
gfx_machine:
  - "0x3d"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
