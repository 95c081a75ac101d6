# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1150"
gfx_machine:
  - "0x43"
rocblas_from:
  - "gfx1102"
ggml_from:
  - "source"
