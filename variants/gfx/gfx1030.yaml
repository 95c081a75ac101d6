# Derived from variants/; do not edit.
gfx_target:
  - "gfx1030"
gfx_machine:
  - "0x36"
rocblas_from:
  - "debian"
rocblas_same_code:
  - "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"
ggml_from:
  - "source"
ggml_same_code:
  - "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"
