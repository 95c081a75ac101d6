# ROCm 6.4.
rocm_version:
  - "6.4"

# The conda-forge clang that matches this release's device libraries.
hip_clang_version:
  - "21"

# Where `rocm-stack fetch` has put the sources. It is no input of a package's hash.
cache:
  - ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

# Each package comes from the first of these suites that has it.
debian_suites:
  - forky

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
  - libllvm21
device_libs_deb:
  - rocm-device-libs-21
hip_deb:
  - libamdhip64-6
hip_dev_deb:
  - libamdhip64-dev
hiprtc_deb:
  - libhiprtc6
hiprtc_builtins_deb:
  - libhiprtc-builtins6
rocblas_deb:
  - librocblas4
hipblas_deb:
  - libhipblas2
oam_deb:
  - liboam1
smi_deb:
  - librocm-smi64-1
rocminfo_deb:
  - rocminfo
hipify_deb:
  - hipify-perl
licenses_deb:
  - base-files

# `rocm-stack lock` writes what follows from sources.lock.yaml.
rocr_version:
  - "6.4.3"
rocr_sha256:
  - ca6a3f8a844010ee4ccd0165af5ed21192dbfe58a1ce1f2360037fe797bf27d0
rocr_dev_version:
  - "6.4.3"
rocr_dev_sha256:
  - ee294edb1c087a4df853da341112752514d5f4f48510ba69b04698b904e35500
comgr_version:
  - "7.0.2"
comgr_sha256:
  - 5e18fa40a84922b5b1ff9815e775ff633b0f7ca6925bea39855ab906c7e08de4
comgr_dev_version:
  - "7.0.2"
comgr_dev_sha256:
  - 10a0760e9425812341fb46dbf2346636108d45fccbbca534086052a130ebac6d
llvm_version:
  - "21.1.8"
llvm_sha256:
  - 0b5dd9a2c2a4e21ec7e52d3f68e1f6872ac0c5bf88cc223d9eace3494e0cf3df
device_libs_version:
  - "7.0.2"
device_libs_sha256:
  - 5b22b3d5acaf1a282a4a6404d387c356899100f389564d7b27c2000885683287
hip_version:
  - "6.4.3"
hip_sha256:
  - 0c90c3f0a1f02ab5525a11c5b1879f1cb05bee9c7a2a79aa36863f57c85f7177
hip_dev_version:
  - "6.4.3"
hip_dev_sha256:
  - f2a3a542d41883f87a45e2d0554c1c84ccf350c836b9e8b35473dadbc34ced5e
hiprtc_version:
  - "6.4.3"
hiprtc_sha256:
  - cfe65df612e88fa34b2e7c37f99378b6823cd3c3b9e37b249bc15929b0160f08
hiprtc_builtins_version:
  - "6.4.3"
hiprtc_builtins_sha256:
  - 8efbe59033f30e0606e9e6e629d3da796cee080f475f69be60c56a94f05d2cc1
rocblas_version:
  - "6.4.4"
rocblas_sha256:
  - 05613a07d3fba2feaa8b81a86a22bc142dd4fb6630c44c416883a33bf22a1cdb
rocblas_dev_version:
  - "6.4.4"
rocblas_dev_sha256:
  - b86fdbe87a20759346214cbe961895bd25dea58e2303739de65b71c34eb5b05b
roctx_version:
  - "6.4.1"
roctx_sha256:
  - 06fa12acc9eb81428231bc0ff98be4c1f1adab57d4d194da36fe697ea214ddec
hipblas_version:
  - "6.4.4"
hipblas_sha256:
  - eacf73ea0ab529df209fe4cdca19675fd5513a656f50d6d9cdcb5438a0d5894c
hipblas_dev_version:
  - "6.4.4"
hipblas_dev_sha256:
  - 1d5cb2208dc7f4f42d88cb056af7d5158261c65ce79228a960a723023e31658c
hipblas_common_dev_version:
  - "7.1.0"
hipblas_common_dev_sha256:
  - 017893ea1ac8077ed45d2f3a3978518ad4be1d7a6977234e54bbe278c3d21c56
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
roctx_dev_version:
  - "6.4.1"
roctx_dev_sha256:
  - 4106ba63aacd2ecf03ff4c368009d486b885fd3f20e742a4e71db87f8d7065ce
hipify_version:
  - "7.0.2"
hipify_sha256:
  - 2d8613ec154c87b2658726aa325d02655769873b4ce7a8cca08e447a47d82268
rocsparse_version:
  - "6.4.3"
rocsparse_sha256:
  - eab66063fc7d128cc7386243f91a79078f5cedefd235e826d21c2e324f75b695
rocsparse_dev_version:
  - "6.4.3"
rocsparse_dev_sha256:
  - 25f7af9043a2b8e1d6bfcc9ae8b8f94612a20d5f05b9b72f33f6500ed7a894e9
rocfft_version:
  - "6.4.3"
rocfft_sha256:
  - 7363041e8f560bdceede0eb0416f40dd002b223faed50b9cf8007e62f55d5576
rocfft_dev_version:
  - "6.4.3"
rocfft_dev_sha256:
  - 51b656ef6d24b81d130c30bc9f41f9f26e5772fa10066718521ddfc981367693
rocprim_version:
  - "6.4.3"
rocprim_sha256:
  - d8af1b39b28dbb812441f17aef456722534f4837c996415fa160c2434629522c
hipcub_version:
  - "6.4.3"
hipcub_sha256:
  - e450e4c090a519e6de81fad726d91c8429a24dc5d7cdca3568d092182a328cee
rocthrust_version:
  - "6.4.4"
rocthrust_sha256:
  - 2f5ea09ac67ab71fce706e7c6480dcd2866a5d7495b5b4ba12b30dd78950ee00
smi_version:
  - "6.4.1"
smi_sha256:
  - 1ac7fe7b43ac9de746a2b45511f468c086f8935c5981a4bbef05e6dc22517720
smi_dev_version:
  - "6.4.1"
smi_dev_sha256:
  - 61a51686d0f7202c221a9fd9a787dcf21812df7026b8c6cf9744a54dfcc830d1
smi_command_version:
  - "6.4.1"
smi_command_sha256:
  - 7d96d3e05c566797da421a3aceda2e3bb6679e39363e25e8a68cc6ae338d34c0
oam_version:
  - "6.4.1"
oam_sha256:
  - 2683c399754d348a1f2965017990a00656b966dc00f1412f905e4ca36abd48db
oam_dev_version:
  - "6.4.1"
oam_dev_sha256:
  - 3e09a7d02c640b60772592c3b71b6ad27bac9ffc0c3b83d5215c58a711450008
pywhispercpp_version:
  - "1.5.1"
pywhispercpp_sha256:
  - 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5
whisper_cpp_version:
  - "1.8.5"
