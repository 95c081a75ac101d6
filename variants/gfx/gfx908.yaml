# Derived from variants/targets.yaml.
gfx_target:
  - "gfx908"
gfx_machine:
  - "0x30"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
rocblas_same_code:
  - "gfx908"
ggml_same_code:
  - "gfx908"
