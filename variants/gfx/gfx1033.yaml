# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1033"
gfx_machine:
  - "0x39"
rocblas_from:
  - "gfx1030"
ggml_from:
  - "gfx1030"
