# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1152"
gfx_machine:
  - "0x55"
rocblas_from:
  - "gfx1102"
ggml_from:
  - "source"
