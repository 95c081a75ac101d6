# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1201"
gfx_machine:
  - "0x4e"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1201"
ggml_same_code:
  - "gfx1201"
