# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1011"
gfx_machine:
  - "0x34"
rocblas_from:
  - "gfx1010"
ggml_from:
  - "source"
