# Derived from variants/; do not edit.
gfx_target:
  - "gfx1150"
gfx_machine:
  - "0x43"
rocblas_from:
  - "gfx1102"
rocblas_same_code:
  - "gfx1102 gfx1103 gfx1150 gfx1152 gfx1153"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1150"
