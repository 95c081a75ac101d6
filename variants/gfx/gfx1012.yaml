# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1012"
gfx_machine:
  - "0x35"
rocblas_from:
  - "gfx1010"
ggml_from:
  - "source"
