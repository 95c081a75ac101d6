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
hiprand_version:
  - "7.2.4"
hiprand_sha256:
  - ffe4c8c43dbc86ffea84123a263aa667255c93253639edf4ab2101b74ef73b0c
hiprand_dev_version:
  - "7.2.4"
hiprand_dev_sha256:
  - 87a39db5642fbe40508e4837b9ff63b16f3f4882a0b3eac4b8d10f914f4d19a7
rocsolver_version:
  - "7.2.4"
rocsolver_sha256:
  - 851981df23b9d2a5f00399b57498ac8efbccd203639283e28eb2a3154bc6b717
rocsolver_dev_version:
  - "7.2.4"
rocsolver_dev_sha256:
  - 74df6a508e9c251b597627d965418dc5c5499f6158b9f7a5202d0e783a510890
fmt_version:
  - "11.1.1"
fmt_sha256:
  - a827d18384f362ccb174024588adcbee283646d82b8f5222a8b8abe60e332e4f
hipsolver_version:
  - "7.2.4"
hipsolver_sha256:
  - 140196e1838b17f7503cd7415e74dbc0074629b471b61590ebd22fc677b68c86
hipsolver_dev_version:
  - "7.2.4"
hipsolver_dev_sha256:
  - f964429eabebf17fe7e1f04039c7c4217e6a5e92e0d02f957b74f2adf2e254bc
rocsparse_version:
  - "7.2.4"
rocsparse_sha256:
  - b45eca42324826583edea4057497ad708e41cc55702b9899be7f5d862b171151
rocsparse_dev_version:
  - "7.2.4"
rocsparse_dev_sha256:
  - 90374f58fd021b02bb906b3d5b3e96338e9847e32f23fcbd1398c92bf43b6a70
hipsparse_version:
  - "7.2.4"
hipsparse_sha256:
  - 21198c9110dbe53bf656887aa0e76074362d55d4a01836e6aff033fe3fafa93f
hipsparse_dev_version:
  - "7.2.4"
hipsparse_dev_sha256:
  - 234d41c0f32a6a2d875264396502061ef0639e8842ade4003895bf891a5797cb
rocfft_version:
  - "7.2.4"
rocfft_sha256:
  - 9c19c237198365ef45a21d22bf1691b10f92776f730c0146d16ff409ca15c3a4
rocfft_dev_version:
  - "7.2.4"
rocfft_dev_sha256:
  - 91ecb5443387eb2e072c234c9033f2953be5e452d7520d15b4bbb050338f04c2
hipfft_version:
  - "7.2.4"
hipfft_sha256:
  - fb9289170ded98fc9d473929783f5adfb9a14029a5c4a9d7e68adc13d436a86d
hipfftw_version:
  - "7.2.4"
hipfftw_sha256:
  - f9e7a344a214601ff162308d43d03bea691bdc0819726772b6dcd0a3035be83b
hipfft_dev_version:
  - "7.2.4"
hipfft_dev_sha256:
  - 6b9eb053c1cf6d66a4e582b7911c7d9085e0caa9219ad98bb2931c798f465059
hipblaslt_version:
  - "7.2.4"
hipblaslt_sha256:
  - 069f1fd323ad98ffd49049892024ef7a24697df9ffb6b874cfdfa70958cfdb06
hipblaslt_dev_version:
  - "7.2.4"
hipblaslt_dev_sha256:
  - cbf7ce9b6b9c1357a37b8d6b5bfc23247007f1890595788d3f0b9876fe5ef2cb
rocprim_version:
  - "7.2.4"
rocprim_sha256:
  - 648c0803bf8c9813a9d8cb35313b05aa0b4395e447ddffcc1d75c4abb76dcdf3
hipcub_version:
  - "7.2.4"
hipcub_sha256:
  - a32723c857d3e7d1ac7efcb20cd9405f3f6bb52ed9e63b2515eb3a17d868c341
rocthrust_version:
  - "7.2.4"
rocthrust_sha256:
  - 400afb0f869891dd527e5b16f59fc6aeb68182a3aa3da603f4f78f0e7c9d8c70
smi_version:
  - "7.2.4"
smi_sha256:
  - 65ddafb06d8d58532f3c34c1331fa03b39438d2c1cac23586ee778136758d9e5
smi_dev_version:
  - "7.2.4"
smi_dev_sha256:
  - 4453c05e5d992b6ae593d20cbcb0e4a450988a660b774e5170385b56ff05613d
smi_command_version:
  - "7.2.4"
smi_command_sha256:
  - 8ff703f5ff65f378daa4f23063c896cf876b743665d9abd80fbf03cd4d1ca000
oam_version:
  - "7.2.4"
oam_sha256:
  - b657fddfe581f3786ec993248070ccc13e7a5da7e2bc8df8cdacb1f2fbdcc4c6
oam_dev_version:
  - "7.2.4"
oam_dev_sha256:
  - c1315f0d1c9084309b149fd0aa6c5ee6a7c899d2ee448872fe01e5e3584a2d38
rocblas_tests_version:
  - "7.2.4"
rocblas_tests_sha256:
  - a47f7c90b9d440c117876f5b1b32466cbbc53a6657f3e73ec3f510cff9b8592e
rocblas_tests_data_version:
  - "7.2.4"
rocblas_tests_data_sha256:
  - d38c0869c09bc50c58cea6761dff51e939f03077964917fffad1af9222c88733
hipblas_tests_version:
  - "7.2.4"
hipblas_tests_sha256:
  - 6b32cea1025cd0d83ee261c78cd70637885f31401154fbd17817214130caebd2
hipblas_tests_data_version:
  - "7.2.4"
hipblas_tests_data_sha256:
  - 72913400a64e266e5564ae0335d57314d2774937814ec40140d7ef25ffff2bc1
rocsolver_tests_version:
  - "7.2.4"
rocsolver_tests_sha256:
  - cf553f04b655503b3f027a7e70cb3e80233a4fb11237be61657b56ed50a5b220
hipsolver_tests_version:
  - "7.2.4"
hipsolver_tests_sha256:
  - 8b351c74ba9a377ab816ddac0dc72446f04b908d8588bffe1798650ebe22c563
hipsolver_tests_data_version:
  - "7.2.4"
hipsolver_tests_data_sha256:
  - 51630e469ef83b661e7c43783b93962ea1abc20fd617dbfe3ce3b3f0d1a54a8c
rocsparse_tests_version:
  - "7.2.4"
rocsparse_tests_sha256:
  - 279fa648f43d110d4a24d00a951fbb5aa63ad70b27e42d4e3355f685e6d694f4
rocsparse_tests_data_version:
  - "7.2.4"
rocsparse_tests_data_sha256:
  - f673ac0cf8511b8017c937a53d70859380ad5ed04406f2a03b2dc74c722135b8
hipsparse_tests_version:
  - "7.2.4"
hipsparse_tests_sha256:
  - 4abcf32704feeac444fcd0d627920ab18d1c4f0d16f572c65effad70a05bf594
rocfft_tests_version:
  - "7.2.4"
rocfft_tests_sha256:
  - 135988e79b2f9e341f94f9f4eea5c77e619b75c06aaa60e62f4b0d5719fc85a7
hipfft_tests_version:
  - "7.2.4"
hipfft_tests_sha256:
  - f07bc35aa15f40d65ef0a1882580d8d95f6f61cd191ec9db857d3055068d5b5c
rocrand_tests_version:
  - "7.2.4"
rocrand_tests_sha256:
  - 8907397a9c0cef8b7faba82d0dfa9541add5e63c7e56103bb3a94b09a93f6b82
hiprand_tests_version:
  - "7.2.4"
hiprand_tests_sha256:
  - bb78a2143c7b956c672680eb015793eed15e1dc8c4079ba7fb87ac55eee6aacb
hipblaslt_tests_version:
  - "7.2.4"
hipblaslt_tests_sha256:
  - 43c5eeaaf76db2a6a620ce99496b1e026a398bd0f6fb6983f6b061d64e7f324f
hipblaslt_tests_data_version:
  - "7.2.4"
hipblaslt_tests_data_sha256:
  - 50b16136130e2c50de40b379df1d0200e476f48354801bb8a48cf48931ba1df3
hipsolver_fortran_version:
  - "7.2.4"
hipsolver_fortran_sha256:
  - e6651213d1fe9560727a3a2bd522fd172ce3b6aed6a47295b24683172604a515
cupy_wheels:
  - "3.10=564da82ecb9333544e6bb2f600cc1c7c311cc4bb6451b4c35ed6cde9057f3879 3.11=8e824c1c2fc386e72fe8ae69ab7c273326b17650160400f8f4ea2c932189ed1a 3.12=4912fcd48491adc332ebc7ed6f1d7487545ee2b9cf6fcc906b7827dbe182fe7f 3.13=c5b5fbd252284722d177836eda0efe45e4be5ab3d4b43e45b7de7919cd211d06 3.14=ca39266fd9d2d24260bdd95e149048540a3c31c58fa75de65b2bdd97d55412aa"
cupy_version:
  - "14.2.0"
cupy_sha256:
  - cfed725e612178cfbdbf62f4a3a598b60edecbbca718c0d4580c21a16ae4a62c
hip_python_wheels:
  - "3.10=a0dc70ea655d72479bac528050ee3477090bb4077bb7b2c5106e715dfa4ee302 3.11=631890c8f3a67901a0d2d0856f74815085818625570e010d0c56ea2ab10b1236 3.12=4aabfa3347c99f26a2f81fb2f3be3c80117c797973554822f4ba7a859b723827 3.13=778b1cbc144b4439ddef2a6b6c5e3784c79f0fb675edaeba98be1af2780164e6 3.14=f236449db41c97b5a2ddcc5951ea9ba292edd5ecc8ded75dc328fb46e516a010"
hip_python_version:
  - "7.2.2.562.43"
pywhispercpp_version:
  - "1.5.1"
pywhispercpp_sha256:
  - 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5
whisper_cpp_version:
  - "1.8.5"
