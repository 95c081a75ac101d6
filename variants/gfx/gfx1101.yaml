# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1101"
gfx_machine:
  - "0x46"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
