# Derived from variants/targets.yaml.
gfx_target:
  - "gfx942"
gfx_machine:
  - "0x4c"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
