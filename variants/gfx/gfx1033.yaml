# Derived from variants/; do not edit.
gfx_target:
  - "gfx1033"
gfx_machine:
  - "0x39"
rocblas_from:
  - "gfx1030"
rocblas_same_code:
  - "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"
ggml_from:
  - "gfx1030"
ggml_same_code:
  - "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"
