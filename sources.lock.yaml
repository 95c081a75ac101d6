# Written by `rocm-stack lock`; do not edit. See docs/building.md.
format: 1
sdist:
  package: llama-cpp-python
  version: 0.3.38
  size: 79441646
  sha256: 0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
  llama_cpp_version: 1.0.0
  ggml_version: 1.0.0
rocm:
  '6.4':
    date: '2026-10-30'
    debs:
      roctx:
        package: libroctx64-4
        version: 6.4.1-1
        suite: forky
        path: pool/main/r/roctracer/libroctx64-4_6.4.1-1_amd64.deb
        size: 4992
        sha256: 06fa12acc9eb81428231bc0ff98be4c1f1adab57d4d194da36fe697ea214ddec
      roctx_dev:
        package: libroctx-dev
        version: 6.4.1-1
        suite: forky
        path: pool/main/r/roctracer/libroctx-dev_6.4.1-1_amd64.deb
        size: 4416
        sha256: 4106ba63aacd2ecf03ff4c368009d486b885fd3f20e742a4e71db87f8d7065ce
      rocblas:
        package: librocblas4
        version: 6.4.4-4
        suite: forky
        path: pool/main/r/rocblas/librocblas4_6.4.4-4_amd64.deb
        size: 280155896
        sha256: 05613a07d3fba2feaa8b81a86a22bc142dd4fb6630c44c416883a33bf22a1cdb
      rocblas_dev:
        package: librocblas-dev
        version: 6.4.4-4
        suite: forky
        path: pool/main/r/rocblas/librocblas-dev_6.4.4-4_amd64.deb
        size: 95136
        sha256: b86fdbe87a20759346214cbe961895bd25dea58e2303739de65b71c34eb5b05b
      hipblas:
        package: libhipblas2
        version: 6.4.4-1
        suite: forky
        path: pool/main/h/hipblas/libhipblas2_6.4.4-1_amd64.deb
        size: 161008
        sha256: eacf73ea0ab529df209fe4cdca19675fd5513a656f50d6d9cdcb5438a0d5894c
      hipblas_dev:
        package: libhipblas-dev
        version: 6.4.4-1
        suite: forky
        path: pool/main/h/hipblas/libhipblas-dev_6.4.4-1_amd64.deb
        size: 86500
        sha256: 1d5cb2208dc7f4f42d88cb056af7d5158261c65ce79228a960a723023e31658c
      hipblas_common_dev:
        package: libhipblas-common-dev
        version: 7.1.0-1+b1
        suite: forky
        path: pool/main/h/hipblas-common/libhipblas-common-dev_7.1.0-1+b1_amd64.deb
        size: 7444
        sha256: 017893ea1ac8077ed45d2f3a3978518ad4be1d7a6977234e54bbe278c3d21c56
      rocr:
        package: libhsa-runtime64-1
        version: 6.4.3+dfsg-5
        suite: forky
        path: pool/main/r/rocr-runtime/libhsa-runtime64-1_6.4.3+dfsg-5_amd64.deb
        size: 678348
        sha256: ca6a3f8a844010ee4ccd0165af5ed21192dbfe58a1ce1f2360037fe797bf27d0
      rocr_dev:
        package: libhsa-runtime-dev
        version: 6.4.3+dfsg-5
        suite: forky
        path: pool/main/r/rocr-runtime/libhsa-runtime-dev_6.4.3+dfsg-5_amd64.deb
        size: 89572
        sha256: ee294edb1c087a4df853da341112752514d5f4f48510ba69b04698b904e35500
      libelf:
        package: libelf1t64
        version: 0.196-1
        suite: forky
        path: pool/main/e/elfutils/libelf1t64_0.196-1_amd64.deb
        size: 61224
        sha256: dde2ab88aebdc4dfc017c5309cd17917f7230f1684fb82551390089cf0b7ced1
      comgr:
        package: libamd-comgr3
        version: 7.0.2+dfsg-3
        suite: forky
        path: pool/main/r/rocm-llvm/libamd-comgr3_7.0.2+dfsg-3_amd64.deb
        size: 13933592
        sha256: 5e18fa40a84922b5b1ff9815e775ff633b0f7ca6925bea39855ab906c7e08de4
      comgr_dev:
        package: libamd-comgr-dev
        version: 7.0.2+dfsg-3
        suite: forky
        path: pool/main/r/rocm-llvm/libamd-comgr-dev_7.0.2+dfsg-3_amd64.deb
        size: 22708
        sha256: 10a0760e9425812341fb46dbf2346636108d45fccbbca534086052a130ebac6d
      llvm:
        package: libllvm21
        version: 1:21.1.8-13
        suite: forky
        path: pool/main/l/llvm-toolchain-21/libllvm21_21.1.8-13_amd64.deb
        size: 28251876
        sha256: 0b5dd9a2c2a4e21ec7e52d3f68e1f6872ac0c5bf88cc223d9eace3494e0cf3df
      device_libs:
        package: rocm-device-libs-21
        version: 7.0.2+dfsg-3
        suite: forky
        path: pool/main/r/rocm-llvm/rocm-device-libs-21_7.0.2+dfsg-3_amd64.deb
        size: 480056
        sha256: 5b22b3d5acaf1a282a4a6404d387c356899100f389564d7b27c2000885683287
      hip:
        package: libamdhip64-6
        version: 6.4.3-5
        suite: forky
        path: pool/main/r/rocm-hipamd/libamdhip64-6_6.4.3-5_amd64.deb
        size: 9385096
        sha256: 0c90c3f0a1f02ab5525a11c5b1879f1cb05bee9c7a2a79aa36863f57c85f7177
      hip_dev:
        package: libamdhip64-dev
        version: 6.4.3-5
        suite: forky
        path: pool/main/r/rocm-hipamd/libamdhip64-dev_6.4.3-5_amd64.deb
        size: 225668
        sha256: f2a3a542d41883f87a45e2d0554c1c84ccf350c836b9e8b35473dadbc34ced5e
      hiprtc:
        package: libhiprtc6
        version: 6.4.3-5
        suite: forky
        path: pool/main/r/rocm-hipamd/libhiprtc6_6.4.3-5_amd64.deb
        size: 194232
        sha256: cfe65df612e88fa34b2e7c37f99378b6823cd3c3b9e37b249bc15929b0160f08
      hiprtc_builtins:
        package: libhiprtc-builtins6
        version: 6.4.3-5
        suite: forky
        path: pool/main/r/rocm-hipamd/libhiprtc-builtins6_6.4.3-5_amd64.deb
        size: 70700
        sha256: 8efbe59033f30e0606e9e6e629d3da796cee080f475f69be60c56a94f05d2cc1
      rocminfo:
        package: rocminfo
        version: 7.2.4-1
        suite: forky
        path: pool/main/r/rocminfo/rocminfo_7.2.4-1_amd64.deb
        size: 30180
        sha256: ffbf4cc415e291015c8ad56e8d6614d941633a8a44b22de79304e763cbf3be8b
      hipify:
        package: hipify-perl
        version: 7.0.2+dfsg-1
        suite: forky
        path: pool/main/h/hipify/hipify-perl_7.0.2+dfsg-1_all.deb
        size: 84708
        sha256: 2d8613ec154c87b2658726aa325d02655769873b4ce7a8cca08e447a47d82268
      licenses:
        package: base-files
        version: '14.2'
        suite: forky
        path: pool/main/b/base-files/base-files_14.2_amd64.deb
        size: 87960
        sha256: 74b9726f2f2eb9be66d886d48bd6841e57f53d1acae1a1acdc29877aa3e29dc6
  '7.2':
    date: '2026-10-30'
    debs:
      roctx:
        package: libroctx64-4
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/roctracer/libroctx64-4_7.2.4-1~exp1_amd64.deb
        size: 5628
        sha256: a5e7dc76192e02a02dd4592762e394acfc800e2c956fb79ef7b0d01569455399
      roctx_dev:
        package: libroctx-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/roctracer/libroctx-dev_7.2.4-1~exp1_amd64.deb
        size: 5048
        sha256: 0a3505f2b619393596c921942b93b9232a01b715e9e8e46dc95f1f01651ba9da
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
      rocrand:
        package: librocrand1
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocrand/librocrand1_7.2.4-1~exp1_amd64.deb
        size: 54363316
        sha256: 9926865e63fa2dcb4224a7f78774ab1dc5ace888372f1e87e7f0c3ab16135258
      rocrand_dev:
        package: librocrand-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocrand/librocrand-dev_7.2.4-1~exp1_amd64.deb
        size: 555028
        sha256: e2aa1779d48a0e1c575f0108f86b173333c7318668506c9ea6eef09f55783066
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
      libelf:
        package: libelf1t64
        version: 0.196-1
        suite: sid
        path: pool/main/e/elfutils/libelf1t64_0.196-1_amd64.deb
        size: 61224
        sha256: dde2ab88aebdc4dfc017c5309cd17917f7230f1684fb82551390089cf0b7ced1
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
      rocminfo:
        package: rocminfo
        version: 7.2.4-1
        suite: sid
        path: pool/main/r/rocminfo/rocminfo_7.2.4-1_amd64.deb
        size: 30180
        sha256: ffbf4cc415e291015c8ad56e8d6614d941633a8a44b22de79304e763cbf3be8b
      hipify:
        package: hipify-perl
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/h/hipify/hipify-perl_7.2.4+dfsg-1~exp1_all.deb
        size: 88712
        sha256: 58bebb2776fb4b83953209226225be1af33f6e554ac9ae4ce8b4f836273beb08
      licenses:
        package: base-files
        version: '14.2'
        suite: sid
        path: pool/main/b/base-files/base-files_14.2_amd64.deb
        size: 87960
        sha256: 74b9726f2f2eb9be66d886d48bd6841e57f53d1acae1a1acdc29877aa3e29dc6
