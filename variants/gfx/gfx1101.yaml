# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1101"
gfx_machine:
  - "0x46"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1101"
ggml_same_code:
  - "gfx1101"
