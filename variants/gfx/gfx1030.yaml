# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1030"
gfx_machine:
  - "0x36"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
