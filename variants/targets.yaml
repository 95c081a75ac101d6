# The one table of gfx targets. After an edit, run `scripts/rocm-stack derive`.
#   cards         the best-known products with this chip
#   machine       the EF_AMDGPU_MACH byte in the e_flags of its code objects
#   rocm          the ROCm versions that have it, as a range, so that a new version needs no edit
#   support       standard, experimental or legacy; docs/targets.md explains them
#   rocblas_from  the target whose rocBLAS code is relabelled for it; without this, Debian builds it
#   ggml_from     the same for ggml; without this, it is compiled. ggml picks kernels by the
#                 reported target, so its source must treat the two alike.
#   model_tested  the versions on which `test --full` builds all of ggml-hip and offloads a model
#   node          how the virtual GPU presents the chip. `properties` are lines of its KFD
#                 topology node, under the kernel's names (bits 12 and 13 of `capability` are
#                 the doorbell type, 22 to 25 the chip's revision); `family` is amdgpu's family id;
#                 `vram_mib` is its memory; `integrated` marks a GPU that is part of a processor
format: 1
targets:
  gfx803:
    cards: [Radeon RX 470, Radeon RX 480, Radeon RX 570, Radeon RX 580, Radeon RX 590, Radeon R9 Fury]
    machine: 0x2a
    rocm: "<7"
    support: legacy
  gfx900:
    cards: [Radeon RX Vega 56, Radeon RX Vega 64, Instinct MI25]
    machine: 0x2c
    rocm: ">=6.4"
    support: standard
  gfx906:
    cards: [Radeon VII, Radeon PRO VII, Instinct MI50, Instinct MI60]
    machine: 0x2f
    rocm: ">=6.4"
    support: standard
    model_tested: ["7.2"]
  gfx908:
    cards: [Instinct MI100]
    machine: 0x30
    rocm: ">=6.4"
    support: standard
  gfx90a:
    cards: [Instinct MI210, Instinct MI250, Instinct MI250X]
    machine: 0x3f
    rocm: ">=6.4"
    support: standard
  gfx90c:
    cards: [Ryzen 7 4800U, Ryzen 5 5600G, Ryzen 7 5700G]
    machine: 0x32
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx900
  gfx942:
    cards: [Instinct MI300A, Instinct MI300X, Instinct MI325X]
    machine: 0x4c
    rocm: ">=7.2"
    support: standard
  gfx1010:
    cards: [Radeon RX 5600 XT, Radeon RX 5700, Radeon RX 5700 XT]
    machine: 0x33
    rocm: ">=6.4"
    support: standard
  gfx1011:
    cards: [Radeon PRO V520, Radeon PRO 5600M]
    machine: 0x34
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1010
  gfx1012:
    cards: [Radeon RX 5500, Radeon RX 5500 XT, Radeon PRO W5500]
    machine: 0x35
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1010
  gfx1030:
    cards: [Radeon RX 6800, Radeon RX 6800 XT, Radeon RX 6900 XT, Radeon RX 6950 XT, Radeon PRO W6800]
    machine: 0x36
    rocm: ">=6.4"
    support: standard
    model_tested: ["7.2"]
    node:
      family: 143
      vram_mib: 16368
      integrated: false
      properties:
        device_id: 0x73bf
        capability: 0x2000
        simd_count: 160
        simd_per_cu: 2
        wave_front_size: 32
        max_waves_per_simd: 16
        array_count: 8
        simd_arrays_per_engine: 2
        cu_per_simd_array: 10
  gfx1031:
    cards: [Radeon RX 6700, Radeon RX 6700 XT, Radeon RX 6750 XT, Radeon RX 6800M]
    machine: 0x37
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
  gfx1032:
    cards: [Radeon RX 6600, Radeon RX 6600 XT, Radeon RX 6650 XT, Radeon PRO W6600]
    machine: 0x38
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
  gfx1033:
    cards: [Steam Deck]
    machine: 0x39
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
  gfx1034:
    cards: [Radeon RX 6400, Radeon RX 6500 XT]
    machine: 0x3e
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
  gfx1035:
    cards: [Radeon 660M, Radeon 680M]
    machine: 0x3d
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
  gfx1036:
    cards: [Ryzen 7000 graphics, Ryzen 9000 graphics]
    machine: 0x45
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    model_tested: ["7.2"]
    node:
      family: 151
      vram_mib: 2048
      integrated: true
      properties:
        device_id: 0x13c0
        capability: 0x402000
        simd_count: 4
        simd_per_cu: 2
        wave_front_size: 32
        max_waves_per_simd: 16
        array_count: 1
        simd_arrays_per_engine: 1
        cu_per_simd_array: 2
  gfx1100:
    cards: [Radeon RX 7900 XT, Radeon RX 7900 XTX, Radeon RX 7900 GRE, Radeon PRO W7800, Radeon PRO W7900]
    machine: 0x41
    rocm: ">=6.4"
    support: standard
    model_tested: ["6.4", "7.2"]
    node:
      family: 145
      vram_mib: 24560
      integrated: false
      properties:
        device_id: 0x744c
        capability: 0x2000
        simd_count: 192
        simd_per_cu: 2
        wave_front_size: 32
        max_waves_per_simd: 16
        array_count: 12
        simd_arrays_per_engine: 2
        cu_per_simd_array: 8
  gfx1101:
    cards: [Radeon RX 7700 XT, Radeon RX 7800 XT, Radeon PRO W7700]
    machine: 0x46
    rocm: ">=6.4"
    support: standard
  gfx1102:
    cards: [Radeon RX 7600, Radeon RX 7600 XT, Radeon RX 7700S]
    machine: 0x47
    rocm: ">=6.4"
    support: standard
  gfx1103:
    cards: [Radeon 740M, Radeon 760M, Radeon 780M]
    machine: 0x44
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1102
  gfx1150:
    cards: [Radeon 880M, Radeon 890M]
    machine: 0x43
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1102
  gfx1151:
    cards: [Radeon 8050S, Radeon 8060S]
    machine: 0x4a
    rocm: ">=7.2"
    support: standard
  gfx1152:
    cards: [Radeon 840M, Radeon 860M]
    machine: 0x55
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1102
  gfx1153:
    cards: [Radeon 820M]
    machine: 0x58
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1102
  gfx1200:
    cards: [Radeon RX 9060, Radeon RX 9060 XT]
    machine: 0x48
    rocm: ">=7.2"
    support: standard
  gfx1201:
    cards: [Radeon RX 9070, Radeon RX 9070 XT, Radeon AI PRO R9700]
    machine: 0x4e
    rocm: ">=7.2"
    support: standard
    model_tested: ["7.2"]
