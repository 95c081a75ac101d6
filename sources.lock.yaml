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
      rocsparse:
        package: librocsparse1
        version: 6.4.3-3
        suite: forky
        path: pool/main/r/rocsparse/librocsparse1_6.4.3-3_amd64.deb
        size: 362092640
        sha256: eab66063fc7d128cc7386243f91a79078f5cedefd235e826d21c2e324f75b695
      rocsparse_dev:
        package: librocsparse-dev
        version: 6.4.3-3
        suite: forky
        path: pool/main/r/rocsparse/librocsparse-dev_6.4.3-3_amd64.deb
        size: 109240
        sha256: 25f7af9043a2b8e1d6bfcc9ae8b8f94612a20d5f05b9b72f33f6500ed7a894e9
      rocfft:
        package: librocfft0
        version: 6.4.3-1+b1
        suite: forky
        path: pool/main/r/rocfft/librocfft0_6.4.3-1+b1_amd64.deb
        size: 1853300
        sha256: 7363041e8f560bdceede0eb0416f40dd002b223faed50b9cf8007e62f55d5576
      rocfft_dev:
        package: librocfft-dev
        version: 6.4.3-1+b1
        suite: forky
        path: pool/main/r/rocfft/librocfft-dev_6.4.3-1+b1_amd64.deb
        size: 25120
        sha256: 51b656ef6d24b81d130c30bc9f41f9f26e5772fa10066718521ddfc981367693
      rocprim:
        package: librocprim-dev
        version: 6.4.3-2
        suite: forky
        path: pool/main/r/rocprim/librocprim-dev_6.4.3-2_all.deb
        size: 288668
        sha256: d8af1b39b28dbb812441f17aef456722534f4837c996415fa160c2434629522c
      hipcub:
        package: libhipcub-dev
        version: 6.4.3-2
        suite: forky
        path: pool/main/h/hipcub/libhipcub-dev_6.4.3-2_all.deb
        size: 86632
        sha256: e450e4c090a519e6de81fad726d91c8429a24dc5d7cdca3568d092182a328cee
      rocthrust:
        package: librocthrust-dev
        version: 6.4.4-1
        suite: forky
        path: pool/main/r/rocthrust/librocthrust-dev_6.4.4-1_all.deb
        size: 425940
        sha256: 2f5ea09ac67ab71fce706e7c6480dcd2866a5d7495b5b4ba12b30dd78950ee00
      smi:
        package: librocm-smi64-1
        version: 6.4.1-1.1
        suite: forky
        path: pool/main/r/rocm-smi-lib/librocm-smi64-1_6.4.1-1.1_amd64.deb
        size: 425000
        sha256: 1ac7fe7b43ac9de746a2b45511f468c086f8935c5981a4bbef05e6dc22517720
      smi_dev:
        package: librocm-smi-dev
        version: 6.4.1-1.1
        suite: forky
        path: pool/main/r/rocm-smi-lib/librocm-smi-dev_6.4.1-1.1_amd64.deb
        size: 60868
        sha256: 61a51686d0f7202c221a9fd9a787dcf21812df7026b8c6cf9744a54dfcc830d1
      smi_command:
        package: rocm-smi
        version: 6.4.1-1.1
        suite: forky
        path: pool/main/r/rocm-smi-lib/rocm-smi_6.4.1-1.1_amd64.deb
        size: 69336
        sha256: 7d96d3e05c566797da421a3aceda2e3bb6679e39363e25e8a68cc6ae338d34c0
      oam:
        package: liboam1
        version: 6.4.1-1.1
        suite: forky
        path: pool/main/r/rocm-smi-lib/liboam1_6.4.1-1.1_amd64.deb
        size: 430940
        sha256: 2683c399754d348a1f2965017990a00656b966dc00f1412f905e4ca36abd48db
      oam_dev:
        package: liboam-dev
        version: 6.4.1-1.1
        suite: forky
        path: pool/main/r/rocm-smi-lib/liboam-dev_6.4.1-1.1_amd64.deb
        size: 21248
        sha256: 3e09a7d02c640b60772592c3b71b6ad27bac9ffc0c3b83d5215c58a711450008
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
    pypi:
      pywhispercpp:
        sdist:
          package: pywhispercpp
          version: 1.5.1
          file: pywhispercpp-1.5.1.tar.gz
          size: 9756087
          sha256: 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5
          holds:
            whisper.cpp: 1.8.5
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
      hiprand:
        package: libhiprand1
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hiprand/libhiprand1_7.2.4-1~exp1_amd64.deb
        size: 10116
        sha256: ffe4c8c43dbc86ffea84123a263aa667255c93253639edf4ab2101b74ef73b0c
      hiprand_dev:
        package: libhiprand-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hiprand/libhiprand-dev_7.2.4-1~exp1_amd64.deb
        size: 26212
        sha256: 87a39db5642fbe40508e4837b9ff63b16f3f4882a0b3eac4b8d10f914f4d19a7
      rocsolver:
        package: librocsolver0
        version: 7.2.4-1~exp1+b1
        suite: experimental
        path: pool/main/r/rocsolver/librocsolver0_7.2.4-1~exp1+b1_amd64.deb
        size: 629651044
        sha256: 851981df23b9d2a5f00399b57498ac8efbccd203639283e28eb2a3154bc6b717
      rocsolver_dev:
        package: librocsolver-dev
        version: 7.2.4-1~exp1+b1
        suite: experimental
        path: pool/main/r/rocsolver/librocsolver-dev_7.2.4-1~exp1+b1_amd64.deb
        size: 65652
        sha256: 74df6a508e9c251b597627d965418dc5c5499f6158b9f7a5202d0e783a510890
      fmt:
        package: libfmt11
        version: 11.1.1+ds1-2
        suite: sid
        path: pool/main/f/fmtlib/libfmt11_11.1.1+ds1-2_amd64.deb
        size: 92036
        sha256: a827d18384f362ccb174024588adcbee283646d82b8f5222a8b8abe60e332e4f
      hipsolver:
        package: libhipsolver1
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsolver/libhipsolver1_7.2.4-1~exp1_amd64.deb
        size: 71092
        sha256: 140196e1838b17f7503cd7415e74dbc0074629b471b61590ebd22fc677b68c86
      hipsolver_fortran:
        package: libhipsolver-fortran1
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsolver/libhipsolver-fortran1_7.2.4-1~exp1_amd64.deb
        size: 10568
        sha256: e6651213d1fe9560727a3a2bd522fd172ce3b6aed6a47295b24683172604a515
      hipsolver_dev:
        package: libhipsolver-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsolver/libhipsolver-dev_7.2.4-1~exp1_amd64.deb
        size: 27084
        sha256: f964429eabebf17fe7e1f04039c7c4217e6a5e92e0d02f957b74f2adf2e254bc
      rocsparse:
        package: librocsparse1
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocsparse/librocsparse1_7.2.4-1~exp1_amd64.deb
        size: 348220072
        sha256: b45eca42324826583edea4057497ad708e41cc55702b9899be7f5d862b171151
      rocsparse_dev:
        package: librocsparse-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocsparse/librocsparse-dev_7.2.4-1~exp1_amd64.deb
        size: 112412
        sha256: 90374f58fd021b02bb906b3d5b3e96338e9847e32f23fcbd1398c92bf43b6a70
      hipsparse:
        package: libhipsparse4
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsparse/libhipsparse4_7.2.4-1~exp1_amd64.deb
        size: 60220
        sha256: 21198c9110dbe53bf656887aa0e76074362d55d4a01836e6aff033fe3fafa93f
      hipsparse_dev:
        package: libhipsparse-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsparse/libhipsparse-dev_7.2.4-1~exp1_amd64.deb
        size: 94396
        sha256: 234d41c0f32a6a2d875264396502061ef0639e8842ade4003895bf891a5797cb
      rocfft:
        package: librocfft0
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocfft/librocfft0_7.2.4-1~exp1_amd64.deb
        size: 3522148
        sha256: 9c19c237198365ef45a21d22bf1691b10f92776f730c0146d16ff409ca15c3a4
      rocfft_dev:
        package: librocfft-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocfft/librocfft-dev_7.2.4-1~exp1_amd64.deb
        size: 23288
        sha256: 91ecb5443387eb2e072c234c9033f2953be5e452d7520d15b4bbb050338f04c2
      hipfft:
        package: libhipfft0
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipfft/libhipfft0_7.2.4-1~exp1_amd64.deb
        size: 32512
        sha256: fb9289170ded98fc9d473929783f5adfb9a14029a5c4a9d7e68adc13d436a86d
      hipfftw:
        package: libhipfftw0
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipfft/libhipfftw0_7.2.4-1~exp1_amd64.deb
        size: 34232
        sha256: f9e7a344a214601ff162308d43d03bea691bdc0819726772b6dcd0a3035be83b
      hipfft_dev:
        package: libhipfft-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipfft/libhipfft-dev_7.2.4-1~exp1_amd64.deb
        size: 21544
        sha256: 6b9eb053c1cf6d66a4e582b7911c7d9085e0caa9219ad98bb2931c798f465059
      hipblaslt:
        package: libhipblaslt1
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/h/hipblaslt/libhipblaslt1_7.2.4+dfsg-1~exp1_amd64.deb
        size: 257143720
        sha256: 069f1fd323ad98ffd49049892024ef7a24697df9ffb6b874cfdfa70958cfdb06
      hipblaslt_dev:
        package: libhipblaslt-dev
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/h/hipblaslt/libhipblaslt-dev_7.2.4+dfsg-1~exp1_amd64.deb
        size: 50268
        sha256: cbf7ce9b6b9c1357a37b8d6b5bfc23247007f1890595788d3f0b9876fe5ef2cb
      rocprim:
        package: librocprim-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocprim/librocprim-dev_7.2.4-1~exp1_all.deb
        size: 325812
        sha256: 648c0803bf8c9813a9d8cb35313b05aa0b4395e447ddffcc1d75c4abb76dcdf3
      hipcub:
        package: libhipcub-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipcub/libhipcub-dev_7.2.4-1~exp1_all.deb
        size: 101140
        sha256: a32723c857d3e7d1ac7efcb20cd9405f3f6bb52ed9e63b2515eb3a17d868c341
      rocthrust:
        package: librocthrust-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocthrust/librocthrust-dev_7.2.4-1~exp1_all.deb
        size: 417836
        sha256: 400afb0f869891dd527e5b16f59fc6aeb68182a3aa3da603f4f78f0e7c9d8c70
      smi:
        package: librocm-smi64-7
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocm-smi-lib/librocm-smi64-7_7.2.4-1~exp1_amd64.deb
        size: 428188
        sha256: 65ddafb06d8d58532f3c34c1331fa03b39438d2c1cac23586ee778136758d9e5
      smi_dev:
        package: librocm-smi-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocm-smi-lib/librocm-smi-dev_7.2.4-1~exp1_amd64.deb
        size: 61880
        sha256: 4453c05e5d992b6ae593d20cbcb0e4a450988a660b774e5170385b56ff05613d
      smi_command:
        package: rocm-smi
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocm-smi-lib/rocm-smi_7.2.4-1~exp1_amd64.deb
        size: 71232
        sha256: 8ff703f5ff65f378daa4f23063c896cf876b743665d9abd80fbf03cd4d1ca000
      oam:
        package: liboam7
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocm-smi-lib/liboam7_7.2.4-1~exp1_amd64.deb
        size: 433028
        sha256: b657fddfe581f3786ec993248070ccc13e7a5da7e2bc8df8cdacb1f2fbdcc4c6
      oam_dev:
        package: liboam-dev
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocm-smi-lib/liboam-dev_7.2.4-1~exp1_amd64.deb
        size: 22148
        sha256: c1315f0d1c9084309b149fd0aa6c5ee6a7c899d2ee448872fe01e5e3584a2d38
      rocblas_tests:
        package: librocblas5-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocblas/librocblas5-tests_7.2.4-1~exp1_amd64.deb
        size: 9704380
        sha256: a47f7c90b9d440c117876f5b1b32466cbbc53a6657f3e73ec3f510cff9b8592e
      rocblas_tests_data:
        package: librocblas5-tests-data
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocblas/librocblas5-tests-data_7.2.4-1~exp1_all.deb
        size: 1423892
        sha256: d38c0869c09bc50c58cea6761dff51e939f03077964917fffad1af9222c88733
      hipblas_tests:
        package: libhipblas3-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipblas/libhipblas3-tests_7.2.4-1~exp1_amd64.deb
        size: 7536356
        sha256: 6b32cea1025cd0d83ee261c78cd70637885f31401154fbd17817214130caebd2
      hipblas_tests_data:
        package: libhipblas3-tests-data
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipblas/libhipblas3-tests-data_7.2.4-1~exp1_all.deb
        size: 65996
        sha256: 72913400a64e266e5564ae0335d57314d2774937814ec40140d7ef25ffff2bc1
      rocsolver_tests:
        package: librocsolver0-tests
        version: 7.2.4-1~exp1+b1
        suite: experimental
        path: pool/main/r/rocsolver/librocsolver0-tests_7.2.4-1~exp1+b1_amd64.deb
        size: 5167648
        sha256: cf553f04b655503b3f027a7e70cb3e80233a4fb11237be61657b56ed50a5b220
      hipsolver_tests:
        package: libhipsolver1-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsolver/libhipsolver1-tests_7.2.4-1~exp1_amd64.deb
        size: 1945860
        sha256: 8b351c74ba9a377ab816ddac0dc72446f04b908d8588bffe1798650ebe22c563
      hipsolver_tests_data:
        package: libhipsolver1-tests-data
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsolver/libhipsolver1-tests-data_7.2.4-1~exp1_all.deb
        size: 1969484
        sha256: 51630e469ef83b661e7c43783b93962ea1abc20fd617dbfe3ce3b3f0d1a54a8c
      rocsparse_tests:
        package: librocsparse1-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocsparse/librocsparse1-tests_7.2.4-1~exp1_amd64.deb
        size: 7143392
        sha256: 279fa648f43d110d4a24d00a951fbb5aa63ad70b27e42d4e3355f685e6d694f4
      rocsparse_tests_data:
        package: librocsparse1-tests-data
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocsparse/librocsparse1-tests-data_7.2.4-1~exp1_all.deb
        size: 581460
        sha256: f673ac0cf8511b8017c937a53d70859380ad5ed04406f2a03b2dc74c722135b8
      hipsparse_tests:
        package: libhipsparse4-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipsparse/libhipsparse4-tests_7.2.4-1~exp1_amd64.deb
        size: 2807800
        sha256: 4abcf32704feeac444fcd0d627920ab18d1c4f0d16f572c65effad70a05bf594
      rocfft_tests:
        package: librocfft0-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocfft/librocfft0-tests_7.2.4-1~exp1_amd64.deb
        size: 2786752
        sha256: 135988e79b2f9e341f94f9f4eea5c77e619b75c06aaa60e62f4b0d5719fc85a7
      hipfft_tests:
        package: libhipfft0-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hipfft/libhipfft0-tests_7.2.4-1~exp1_amd64.deb
        size: 2886176
        sha256: f07bc35aa15f40d65ef0a1882580d8d95f6f61cd191ec9db857d3055068d5b5c
      rocrand_tests:
        package: librocrand1-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/r/rocrand/librocrand1-tests_7.2.4-1~exp1_amd64.deb
        size: 53096748
        sha256: 8907397a9c0cef8b7faba82d0dfa9541add5e63c7e56103bb3a94b09a93f6b82
      hiprand_tests:
        package: libhiprand1-tests
        version: 7.2.4-1~exp1
        suite: experimental
        path: pool/main/h/hiprand/libhiprand1-tests_7.2.4-1~exp1_amd64.deb
        size: 2234656
        sha256: bb78a2143c7b956c672680eb015793eed15e1dc8c4079ba7fb87ac55eee6aacb
      hipblaslt_tests:
        package: libhipblaslt1-tests
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/h/hipblaslt/libhipblaslt1-tests_7.2.4+dfsg-1~exp1_amd64.deb
        size: 2485068
        sha256: 43c5eeaaf76db2a6a620ce99496b1e026a398bd0f6fb6983f6b061d64e7f324f
      hipblaslt_tests_data:
        package: libhipblaslt1-tests-data
        version: 7.2.4+dfsg-1~exp1
        suite: experimental
        path: pool/main/h/hipblaslt/libhipblaslt1-tests-data_7.2.4+dfsg-1~exp1_all.deb
        size: 357272
        sha256: 50b16136130e2c50de40b379df1d0200e476f48354801bb8a48cf48931ba1df3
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
    pypi:
      cupy:
        sdist:
          package: cupy
          version: 14.2.0
          file: cupy-14.2.0.tar.gz
          size: 4057114
          sha256: cfed725e612178cfbdbf62f4a3a598b60edecbbca718c0d4580c21a16ae4a62c
        '3.10':
          package: cupy-rocm-7-0
          version: 14.2.0
          file: cupy_rocm_7_0-14.2.0-cp310-cp310-manylinux2014_x86_64.whl
          size: 72085901
          sha256: 564da82ecb9333544e6bb2f600cc1c7c311cc4bb6451b4c35ed6cde9057f3879
        '3.11':
          package: cupy-rocm-7-0
          version: 14.2.0
          file: cupy_rocm_7_0-14.2.0-cp311-cp311-manylinux2014_x86_64.whl
          size: 73485746
          sha256: 8e824c1c2fc386e72fe8ae69ab7c273326b17650160400f8f4ea2c932189ed1a
        '3.12':
          package: cupy-rocm-7-0
          version: 14.2.0
          file: cupy_rocm_7_0-14.2.0-cp312-cp312-manylinux2014_x86_64.whl
          size: 73607686
          sha256: 4912fcd48491adc332ebc7ed6f1d7487545ee2b9cf6fcc906b7827dbe182fe7f
        '3.13':
          package: cupy-rocm-7-0
          version: 14.2.0
          file: cupy_rocm_7_0-14.2.0-cp313-cp313-manylinux2014_x86_64.whl
          size: 73153004
          sha256: c5b5fbd252284722d177836eda0efe45e4be5ab3d4b43e45b7de7919cd211d06
        '3.14':
          package: cupy-rocm-7-0
          version: 14.2.0
          file: cupy_rocm_7_0-14.2.0-cp314-cp314-manylinux2014_x86_64.whl
          size: 72560234
          sha256: ca39266fd9d2d24260bdd95e149048540a3c31c58fa75de65b2bdd97d55412aa
      hip-python:
        '3.10':
          package: hip-python
          version: 7.2.2.562.43
          file: hip_python-7.2.2.562.43-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
          size: 63137202
          sha256: a0dc70ea655d72479bac528050ee3477090bb4077bb7b2c5106e715dfa4ee302
        '3.11':
          package: hip-python
          version: 7.2.2.562.43
          file: hip_python-7.2.2.562.43-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
          size: 66664832
          sha256: 631890c8f3a67901a0d2d0856f74815085818625570e010d0c56ea2ab10b1236
        '3.12':
          package: hip-python
          version: 7.2.2.562.43
          file: hip_python-7.2.2.562.43-cp312-cp312-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
          size: 66879676
          sha256: 4aabfa3347c99f26a2f81fb2f3be3c80117c797973554822f4ba7a859b723827
        '3.13':
          package: hip-python
          version: 7.2.2.562.43
          file: hip_python-7.2.2.562.43-cp313-cp313-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
          size: 67171202
          sha256: 778b1cbc144b4439ddef2a6b6c5e3784c79f0fb675edaeba98be1af2780164e6
        '3.14':
          package: hip-python
          version: 7.2.2.562.43
          file: hip_python-7.2.2.562.43-cp314-cp314-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
          size: 66977229
          sha256: f236449db41c97b5a2ddcc5951ea9ba292edd5ecc8ded75dc328fb46e516a010
      pywhispercpp:
        sdist:
          package: pywhispercpp
          version: 1.5.1
          file: pywhispercpp-1.5.1.tar.gz
          size: 9756087
          sha256: 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5
          holds:
            whisper.cpp: 1.8.5
page_packages:
  version: 0.3.38
  size: 116469760
  sha256: 667320368b31ce73002a39cbadc6dd128d5891c538bce2f6df51052c87af11ad
