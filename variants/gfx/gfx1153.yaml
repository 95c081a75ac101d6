# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1153"
gfx_machine:
  - "0x58"
rocblas_from:
  - "gfx1102"
ggml_from:
  - "source"
