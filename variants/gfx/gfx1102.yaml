# Derived from variants/targets.yaml.
gfx_target:
  - "gfx1102"
gfx_machine:
  - "0x47"
rocblas_from:
  - "debian"
ggml_from:
  - "source"
