# Derived from variants/; do not edit.
gfx_target:
  - "gfx1102"
gfx_machine:
  - "0x47"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1102 gfx1103 gfx1150 gfx1152 gfx1153"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1102"
