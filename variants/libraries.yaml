# The one table of libraries. A row's name is that of its package and its folder in recipes/.
# After an edit, run `scripts/rocm-stack lock`, or `derive` if no Debian package changed.
#   title     what messages call it
#   debian    the Debian package for each role, the library's own first. A recipe reads
#             <role>_version and <role>_sha256. A version's file may name another as <role>_deb.
#             Without this or `pypi`, the library is compiled.
#   pypi      for a package of Python modules, which is built once for each Python. A recipe reads
#             <name>_version, <name>_wheels and the sdist's <name>_sha256, with _ for - in the name.
#     wheels      the project that has its wheels, unless it is compiled
#     sdist       the project that has the same release's sdist, if that is needed
#     holds       a folder of the sdist with a CMake project, whose <folder>_version recipes read
#     as_rocm     true if its versions start with ROCm's; otherwise `lock` takes the newest
#   kind      library, by default; headers, if it has no binary; tool, which rocm-libs-<gfx> does not name;
#             or extra, which it leaves out: more kernels for the library whose Debian package it has;
#             or part: some of that library's own kernels, which its packages then depend on
#   rocm      the ROCm versions that have it, as a range; by default all
#   kernels   if it has device code, which is split off into one package for each target:
#     origin      the column of targets.yaml that says whose code a target gets
#     only        the targets that have a package, if not all do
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
    debian: {hipblas: libhipblas3, hipblas_dev: libhipblas-dev}
  hipblas-common:
    title: hipBLAS-common
    kind: headers
    debian: {hipblas_common_dev: libhipblas-common-dev}
  ggml-hip:
    title: ggml
    kernels: {origin: ggml_from, install: rocm, recipe: ggml-hip-kernels}
  rocrand:
    title: rocRAND
    debian: {rocrand: librocrand1, rocrand_dev: librocrand-dev}
    rocm: ">=7"
    kernels: {origin: rocblas_from, license: MIT AND BSD-3-Clause AND BSL-1.0}
  hiprand:
    title: hipRAND
    debian: {hiprand: libhiprand1, hiprand_dev: libhiprand-dev}
    rocm: ">=7"
  rocsolver:
    title: rocSOLVER
    debian: {rocsolver: librocsolver0, rocsolver_dev: librocsolver-dev, fmt: libfmt11}
    # Debian's 6.4 has code for generic targets such as gfx11-generic, which a pack cannot hold.
    rocm: ">=7"
    kernels: {origin: rocblas_from, recipe: rocsolver-kernels}
  hipsolver:
    title: hipSOLVER
    debian: {hipsolver: libhipsolver1, hipsolver_fortran: libhipsolver-fortran1, hipsolver_dev: libhipsolver-dev}
    rocm: ">=7"
  rocsparse:
    title: rocSPARSE
    debian: {rocsparse: librocsparse1, rocsparse_dev: librocsparse-dev}
    kernels: {origin: rocblas_from, license: MIT}
  hipsparse:
    title: hipSPARSE
    debian: {hipsparse: libhipsparse4, hipsparse_dev: libhipsparse-dev}
    rocm: ">=7"
  rocfft:
    title: rocFFT
    debian: {rocfft: librocfft0, rocfft_dev: librocfft-dev}
    kernels: {origin: rocblas_from, license: MIT AND BSD-3-Clause}
  hipfft:
    title: hipFFT
    debian: {hipfft: libhipfft0, hipfftw: libhipfftw0, hipfft_dev: libhipfft-dev}
    rocm: ">=7"
  hipblaslt:
    title: hipBLASLt
    debian: {hipblaslt: libhipblaslt1, hipblaslt_dev: libhipblaslt-dev}
    rocm: ">=7"
    # Those that Debian builds. Its kernels are assembly, tuned and indexed for one chip each.
    kernels:
      origin: rocblas_from
      only: [gfx908, gfx90a, gfx1100, gfx1101, gfx1102, gfx1151, gfx1200, gfx1201]
      recipe: hipblaslt-kernels
  libhipblaslt:
    title: hipBLASLt
    kind: tool
    debian: {hipblaslt: libhipblaslt1}
    rocm: ">=7"
  hipblaslt-base:
    title: hipBLASLt for ggml
    kind: part
    debian: {hipblaslt: libhipblaslt1}
    rocm: ">=7"
    # Where Debian's rocBLAS has no kernels for the matrix cores.
    kernels: {origin: rocblas_from, only: [gfx1200, gfx1201], install: rocm, recipe: hipblaslt-base}
  hipblaslt-fp8:
    title: hipBLASLt for 8-bit floats
    kind: extra
    debian: {hipblaslt: libhipblaslt1}
    rocm: ">=7"
    kernels: {origin: rocblas_from, only: [gfx1200, gfx1201], recipe: hipblaslt-fp8}
  rocprim:
    title: rocPRIM
    kind: headers
    debian: {rocprim: librocprim-dev}
  hipcub:
    title: hipCUB
    kind: headers
    debian: {hipcub: libhipcub-dev}
  rocthrust:
    title: rocThrust
    kind: headers
    debian: {rocthrust: librocthrust-dev}
  cupy-hip:
    title: CuPy
    rocm: ">=7"
    kernels: {origin: rocblas_from, package: cupy, recipe: cupy-kernels}
  cupy:
    title: CuPy
    rocm: ">=7"
    pypi: {wheels: cupy-rocm-7-0, sdist: cupy}
  hip-python:
    title: HIP Python
    rocm: ">=7"
    pypi: {wheels: hip-python, as_rocm: true}
  pywhispercpp:
    title: pywhispercpp
    pypi: {sdist: pywhispercpp, holds: whisper.cpp}
  rocm-smi:
    title: ROCm SMI
    kind: tool
    debian: {smi: librocm-smi64-7, smi_dev: librocm-smi-dev, smi_command: rocm-smi, oam: liboam7, oam_dev: liboam-dev}
  rocm-upstream-tests:
    title: AMD's tests
    kind: tool
    rocm: ">=7"
    debian:
      rocblas_tests: librocblas5-tests
      rocblas_tests_data: librocblas5-tests-data
      hipblas_tests: libhipblas3-tests
      hipblas_tests_data: libhipblas3-tests-data
      rocsolver_tests: librocsolver0-tests
      hipsolver_tests: libhipsolver1-tests
      hipsolver_tests_data: libhipsolver1-tests-data
      rocsparse_tests: librocsparse1-tests
      rocsparse_tests_data: librocsparse1-tests-data
      hipsparse_tests: libhipsparse4-tests
      rocfft_tests: librocfft0-tests
      hipfft_tests: libhipfft0-tests
      rocrand_tests: librocrand1-tests
      hiprand_tests: libhiprand1-tests
      hipblaslt_tests: libhipblaslt1-tests
      hipblaslt_tests_data: libhipblaslt1-tests-data
