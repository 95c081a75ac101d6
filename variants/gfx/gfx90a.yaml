# Derived from variants/targets.yaml.
gfx_target:
  - "gfx90a"
gfx_machine:
  - "0x3f"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx90a"
ggml_same_code:
  - "gfx90a"
