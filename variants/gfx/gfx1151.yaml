# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1151"
gfx_machine:
  - "0x4a"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
