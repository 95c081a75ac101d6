# Written by `rocm-stack lock`; do not edit. See docs/sources.md.
format: 1
sdist:
  package: llama-cpp-python
  version: 0.3.38
  size: 79441646
  sha256: 0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
  llama_cpp_version: 1.0.0
  ggml_version: 1.0.0
rocm:
  '7.2':
    date: '2026-10-30'
    debs:
      rocr:
        package: libhsa-runtime64-1
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/r/rocr-runtime/libhsa-runtime64-1_7.2.4+dfsg-1~exp1_amd64.deb
        size: 682428
        sha256: 5298b55763e0f756f154f4fb9e142b0a93cb8584ef57e6f26127d295e9d08641
      rocr_dev:
        package: libhsa-runtime-dev
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/r/rocr-runtime/libhsa-runtime-dev_7.2.4+dfsg-1~exp1_amd64.deb
        size: 90972
        sha256: 18b204f235cfb402833ecfc4c8a3d80842c038df3925e4e0148173a70e3d4c32
      comgr:
        package: libamd-comgr3
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/r/rocm-llvm/libamd-comgr3_7.2.4+dfsg-1~exp1_amd64.deb
        size: 12468028
        sha256: 798c4b99a029dfc1c6e7b8eea794723308211d72d4e1364c0635118999eec089
      comgr_dev:
        package: libamd-comgr-dev
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/r/rocm-llvm/libamd-comgr-dev_7.2.4+dfsg-1~exp1_amd64.deb
        size: 24540
        sha256: 0e0d38c9b55997aee31f8ecdf66681528f3fe560d876ed9b53b093f1b5b242e5
      llvm:
        package: libllvm22
        version: 1:22.1.8-3
        suite: sid
        path: pool/main/l/llvm-toolchain-22/libllvm22_22.1.8-3_amd64.deb
        size: 29441420
        sha256: 4c4a1219e6d3b38024f13d1781f398dc1ebeca759a3bafd2cc9dc9366e6f741e
      device_libs:
        package: rocm-device-libs-22
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/r/rocm-llvm/rocm-device-libs-22_7.2.4+dfsg-1~exp1_amd64.deb
        size: 479556
        sha256: 24b439be7c151ff67bc1f4f4f42a7c4047b3e6fd7905b9e6df89c0fa5dea8031
      hip:
        package: libamdhip64-7
        version: 7.2.4-1~exp2
        suite: experimental
        path: pool/main/r/rocm-hipamd/libamdhip64-7_7.2.4-1~exp2_amd64.deb
        size: 9958752
        sha256: 265743c8647c0200b014062d3fdcea617c1b7c87a214f666a86dc1da8dd53192
      hip_dev:
        package: libamdhip64-dev
        version: 7.2.4-1~exp2
        suite: experimental
        path: pool/main/r/rocm-hipamd/libamdhip64-dev_7.2.4-1~exp2_amd64.deb
        size: 262944
        sha256: 28ae316c5be2d33b53fae8f2151e76a758f84aa3493abafeaef935e49cc5ba07
      hiprtc:
        package: libhiprtc7
        version: 7.2.4-1~exp2
        suite: experimental
        path: pool/main/r/rocm-hipamd/libhiprtc7_7.2.4-1~exp2_amd64.deb
        size: 169824
        sha256: 85b88195e47ac59c640bc57e3623030363cbedf4f145bc4fcaba88d7087a6038
      hiprtc_builtins:
        package: libhiprtc-builtins7
        version: 7.2.4-1~exp2
        suite: experimental
        path: pool/main/r/rocm-hipamd/libhiprtc-builtins7_7.2.4-1~exp2_amd64.deb
        size: 82248
        sha256: 2101eea1ef806012c134436b4d5db799b267d14ee99b5d16fc97f8d8a53ab843
      rocblas:
        package: librocblas5
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocblas/librocblas5_7.2.4-1~exp1_amd64.deb
        size: 318474840
        sha256: d7b0bdb3ca744edc42894c0774c0f4d2341acb42190808dc49251c0d1319b685
      rocblas_dev:
        package: librocblas-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocblas/librocblas-dev_7.2.4-1~exp1_amd64.deb
        size: 90564
        sha256: 615ad67764a3dcfef8db7ac5b24458222bc0b1bb69b2fbf5a50c04bc74fc75b0
      roctx:
        package: libroctx64-4
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/roctracer/libroctx64-4_7.2.4-1~exp1_amd64.deb
        size: 5628
        sha256: a5e7dc76192e02a02dd4592762e394acfc800e2c956fb79ef7b0d01569455399
      hipblas:
        package: libhipblas3
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipblas/libhipblas3_7.2.4-1~exp1_amd64.deb
        size: 130644
        sha256: 531e590e6d8ac4ea42b4840276867beb4c3fb8b06862589e27ea9eef86129fbd
      hipblas_dev:
        package: libhipblas-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipblas/libhipblas-dev_7.2.4-1~exp1_amd64.deb
        size: 65836
        sha256: 3c2f5318a725bcd851856ce1e9a4dacc586a0b342aa0e11d6ff8901882f7706e
      hipblas_common_dev:
        package: libhipblas-common-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipblas-common/libhipblas-common-dev_7.2.4-1~exp1_amd64.deb
        size: 7340
        sha256: a7f9107281594a3d182c86b9fb151fb809899ce1038b36bba57ae33cd01cc69f
      licenses:
        package: base-files
        version: '14.2'
        suite: sid
        path: pool/main/b/base-files/base-files_14.2_amd64.deb
        size: 87960
        sha256: 74b9726f2f2eb9be66d886d48bd6841e57f53d1acae1a1acdc29877aa3e29dc6
