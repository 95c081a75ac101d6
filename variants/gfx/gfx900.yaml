# Derived from variants/targets.yaml.
gfx_target:
  - "gfx900"
gfx_machine:
  - "0x2c"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx900 gfx90c"
ggml_same_code:
  - "gfx900"
