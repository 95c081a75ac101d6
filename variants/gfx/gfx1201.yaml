# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1201"
gfx_machine:
  - "0x4e"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
