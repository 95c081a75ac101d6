# The one table of libraries. A row's name is that of its package and its folder in recipes/.
# After an edit, run `scripts/rocm-stack lock`, or `derive` if no Debian package changed.
#   title     what messages call it
#   debian    the Debian package for each role, the library's own first. A recipe reads
#             <role>_version and <role>_sha256. A version's file may name another as <role>_deb.
#             Without this, the library is compiled.
#   rocm      the ROCm versions that have it, as a range; by default all
#   kernels   if it has device code, which is split off into one package for each target:
#     origin      the column of targets.yaml that says whose code a target gets
#     relabelled  false if only the targets with code of their own have a package
#     package     those packages are <package>-<gfx>; by default the row's name
#     install     users get them by naming <install>-<gfx>; by default <package>
#     recipe      what makes them; by default library-kernels, which needs their `license`
format: 1
libraries:
  roctx:
    title: ROCTX
    debian: {roctx: libroctx64-4, roctx_dev: libroctx-dev}
  rocblas:
    title: rocBLAS
    debian: {rocblas: librocblas5, rocblas_dev: librocblas-dev}
    kernels: {origin: rocblas_from, package: rocblas-tensile, install: rocm, recipe: rocblas-tensile}
  hipblas:
    title: hipBLAS
    debian: {hipblas: libhipblas3, hipblas_dev: libhipblas-dev, hipblas_common_dev: libhipblas-common-dev}
  ggml-hip:
    title: ggml
    kernels: {origin: ggml_from, install: rocm, recipe: ggml-hip-kernels}
  rocrand:
    title: rocRAND
    debian: {rocrand: librocrand1, rocrand_dev: librocrand-dev}
    rocm: ">=7"
    # Its host code picks launch sizes by the target's name, so relabelled code may not fit them.
    kernels: {origin: rocblas_from, relabelled: false, license: MIT AND BSD-3-Clause AND BSL-1.0}
