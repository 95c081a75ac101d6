# Derived from variants/targets.yaml.
gfx_target:
  - "gfx90c"
gfx_machine:
  - "0x32"
rocblas_from:
  - "gfx900"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx900 gfx90c"
ggml_same_code:
  - "gfx90c"
