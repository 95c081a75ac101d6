# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1103"
gfx_machine:
  - "0x44"
rocblas_from:
  - "gfx1102"
ggml_from:
  - "source"
