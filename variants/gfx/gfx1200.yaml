# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1200"
gfx_machine:
  - "0x48"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1200"
ggml_same_code:
  - "gfx1200"
