# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1010"
gfx_machine:
  - "0x33"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx1010 gfx1011 gfx1012"
ggml_same_code:
  - "gfx1010"
