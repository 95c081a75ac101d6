# ROCm 7.2.
rocm_version:
  - "7.2"

# The conda-forge clang that matches this release's device libraries.
hip_clang_version:
  - "22"

# Where `rocm-stack fetch` has put the sources. It is no input of a package's hash.
cache:
  - ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

# Each package comes from the first of these suites that has it.
debian_suites:
  - experimental sid

# The Debian package that plays each role in the recipes, beside those of libraries.yaml.
rocr_deb:
  - libhsa-runtime64-1
rocr_dev_deb:
  - libhsa-runtime-dev
libelf_deb:
  - libelf1t64
comgr_deb:
  - libamd-comgr3
comgr_dev_deb:
  - libamd-comgr-dev
llvm_deb:
  - libllvm22
device_libs_deb:
  - rocm-device-libs-22
hip_deb:
  - libamdhip64-7
hip_dev_deb:
  - libamdhip64-dev
hiprtc_deb:
  - libhiprtc7
hiprtc_builtins_deb:
  - libhiprtc-builtins7
rocminfo_deb:
  - rocminfo
hipify_deb:
  - hipify-perl
licenses_deb:
  - base-files

# `rocm-stack lock` writes what follows from sources.lock.yaml.
rocr_version:
  - "7.2.4"
rocr_sha256:
  - 5298b55763e0f756f154f4fb9e142b0a93cb8584ef57e6f26127d295e9d08641
rocr_dev_version:
  - "7.2.4"
rocr_dev_sha256:
  - 18b204f235cfb402833ecfc4c8a3d80842c038df3925e4e0148173a70e3d4c32
comgr_version:
  - "7.2.4"
comgr_sha256:
  - 798c4b99a029dfc1c6e7b8eea794723308211d72d4e1364c0635118999eec089
comgr_dev_version:
  - "7.2.4"
comgr_dev_sha256:
  - 0e0d38c9b55997aee31f8ecdf66681528f3fe560d876ed9b53b093f1b5b242e5
llvm_version:
  - "22.1.8"
llvm_sha256:
  - 4c4a1219e6d3b38024f13d1781f398dc1ebeca759a3bafd2cc9dc9366e6f741e
device_libs_version:
  - "7.2.4"
device_libs_sha256:
  - 24b439be7c151ff67bc1f4f4f42a7c4047b3e6fd7905b9e6df89c0fa5dea8031
hip_version:
  - "7.2.4"
hip_sha256:
  - 265743c8647c0200b014062d3fdcea617c1b7c87a214f666a86dc1da8dd53192
hip_dev_version:
  - "7.2.4"
hip_dev_sha256:
  - 28ae316c5be2d33b53fae8f2151e76a758f84aa3493abafeaef935e49cc5ba07
hiprtc_version:
  - "7.2.4"
hiprtc_sha256:
  - 85b88195e47ac59c640bc57e3623030363cbedf4f145bc4fcaba88d7087a6038
hiprtc_builtins_version:
  - "7.2.4"
hiprtc_builtins_sha256:
  - 2101eea1ef806012c134436b4d5db799b267d14ee99b5d16fc97f8d8a53ab843
rocblas_version:
  - "7.2.4"
rocblas_sha256:
  - d7b0bdb3ca744edc42894c0774c0f4d2341acb42190808dc49251c0d1319b685
rocblas_dev_version:
  - "7.2.4"
rocblas_dev_sha256:
  - 615ad67764a3dcfef8db7ac5b24458222bc0b1bb69b2fbf5a50c04bc74fc75b0
roctx_version:
  - "7.2.4"
roctx_sha256:
  - a5e7dc76192e02a02dd4592762e394acfc800e2c956fb79ef7b0d01569455399
hipblas_version:
  - "7.2.4"
hipblas_sha256:
  - 531e590e6d8ac4ea42b4840276867beb4c3fb8b06862589e27ea9eef86129fbd
hipblas_dev_version:
  - "7.2.4"
hipblas_dev_sha256:
  - 3c2f5318a725bcd851856ce1e9a4dacc586a0b342aa0e11d6ff8901882f7706e
hipblas_common_dev_version:
  - "7.2.4"
hipblas_common_dev_sha256:
  - a7f9107281594a3d182c86b9fb151fb809899ce1038b36bba57ae33cd01cc69f
licenses_version:
  - "14.2"
licenses_sha256:
  - 74b9726f2f2eb9be66d886d48bd6841e57f53d1acae1a1acdc29877aa3e29dc6
rocminfo_version:
  - "7.2.4"
rocminfo_sha256:
  - ffbf4cc415e291015c8ad56e8d6614d941633a8a44b22de79304e763cbf3be8b
libelf_version:
  - "0.196"
libelf_sha256:
  - dde2ab88aebdc4dfc017c5309cd17917f7230f1684fb82551390089cf0b7ced1
rocrand_version:
  - "7.2.4"
rocrand_sha256:
  - 9926865e63fa2dcb4224a7f78774ab1dc5ace888372f1e87e7f0c3ab16135258
rocrand_dev_version:
  - "7.2.4"
rocrand_dev_sha256:
  - e2aa1779d48a0e1c575f0108f86b173333c7318668506c9ea6eef09f55783066
roctx_dev_version:
  - "7.2.4"
roctx_dev_sha256:
  - 0a3505f2b619393596c921942b93b9232a01b715e9e8e46dc95f1f01651ba9da
hipify_version:
  - "7.2.4"
hipify_sha256:
  - 58bebb2776fb4b83953209226225be1af33f6e554ac9ae4ce8b4f836273beb08
