# Derived from variants/targets.yaml.
gfx_target:
  - "gfx803"
gfx_machine:
  - "0x2a"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx803"
ggml_same_code:
  - "gfx803"
