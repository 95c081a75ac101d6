# Each entry is one package, with code for all of its targets.
hip_targets:
  - gfx1100 gfx1201
# The ROCm release.
hip_compiler_version:
  - "7.2"

# As conda-forge pins them.
cxx_compiler:
  - gxx
cxx_compiler_version:
  - "14"
c_stdlib:
  - sysroot
c_stdlib_version:
  - "2.28"
