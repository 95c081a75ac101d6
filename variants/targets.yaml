# The one table of gfx targets. After an edit, run `scripts/rocm-stack derive`.
#   cards         the best-known products with this chip
#   integrated    true for the graphics of a processor; beside a discrete GPU it is not used
#   asics         what a node's `name` file holds, the usual name first, which the virtual GPU
#                 shows. Only for chips that kernels before 5.15 know.
#   machine       the EF_AMDGPU_MACH byte in the e_flags of its code objects
#   rocm          the ROCm versions that have it, as a range, so that a new version needs no edit
#   support       standard, experimental or legacy; docs/targets.md explains them
#   rocblas_from  the target whose rocBLAS code is relabelled for it; without this, Debian builds it
#   ggml_from     the same for ggml; without this, it is compiled. ggml picks kernels by the
#                 reported target, so its source must treat the two alike.
#   driver_need   a `property` of its KFD node that must be `at_least` a number, the `linux` from which
#                 on it is, and what happens `otherwise`. The property `interface` is the version
#                 that /dev/kfd reports: 104 for 1.4.
#   stands_for    the family of chips for which the longest tests run on it; of several, on the last
#                 one that a ROCm version has
#   node          how the virtual GPU presents one card with this chip: amdgpu's `family` id, the
#                 PCI `device_id`, its memory, and its counts of SIMDs and shader arrays. Optional:
#                 the chip's `revision` (0), `vgpr_kib` of vector registers in a compute unit (256),
#                 `dies` (1), and `features`: sramecc (ECC is on), xnack (a process may switch it
#                 on). The ids and counts of gfx906, 90a, 942, 1032, 1036, 1100, 1102 and 1201 are
#                 from published nodes; all else is typical.
format: 1
targets:
  gfx803:
    cards: [Radeon RX 470, Radeon RX 480, Radeon RX 570, Radeon RX 580, Radeon RX 590, Radeon R9 Fury]
    asics: [polaris10, polaris11, polaris12, fiji, vegam]
    machine: 0x2a
    rocm: "<7"
    support: legacy
    stands_for: GCN 4
    node: {family: 130, device_id: 0x67df, vram_mib: 8192, simds: 144, arrays: 4}
  gfx900:
    cards: [Radeon RX Vega 56, Radeon RX Vega 64, Instinct MI25]
    asics: [vega10]
    machine: 0x2c
    rocm: ">=6.4"
    support: standard
    node: {family: 141, device_id: 0x687f, vram_mib: 8176, simds: 256, arrays: 4}
  gfx906:
    cards: [Radeon VII, Radeon PRO VII, Instinct MI50, Instinct MI60]
    asics: [vega20]
    machine: 0x2f
    rocm: ">=6.4"
    support: standard
    stands_for: GCN 5
    driver_need: {property: interface, at_least: 104, linux: "5.15",
                  otherwise: "it does not say whether ECC is on, and ROCm then disables the GPU"}
    node: {family: 141, device_id: 0x66af, vram_mib: 16368, simds: 240, arrays: 4,
           revision: 1, features: [sramecc]}
  gfx908:
    cards: [Instinct MI100]
    asics: [arcturus]
    machine: 0x30
    rocm: ">=6.4"
    support: standard
    node: {family: 141, device_id: 0x738c, vram_mib: 32752, simds: 480, arrays: 8,
           revision: 2, vgpr_kib: 512, features: [sramecc]}
  gfx90a:
    cards: [Instinct MI210, Instinct MI250, Instinct MI250X]
    asics: [aldebaran]
    machine: 0x3f
    rocm: ">=6.4"
    support: standard
    stands_for: CDNA 2
    node: {family: 141, device_id: 0x740f, vram_mib: 65520, simds: 416, arrays: 8,
           revision: 1, vgpr_kib: 512, features: [sramecc, xnack]}
  gfx90c:
    cards: [Ryzen 7 4800U, Ryzen 5 5600G, Ryzen 7 5700G]
    integrated: true
    asics: [renoir]
    machine: 0x32
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx900
    node: {family: 142, device_id: 0x1638, vram_mib: 2048, simds: 32, arrays: 1,
           features: [xnack]}
  gfx942:
    cards: [Instinct MI300A, Instinct MI300X, Instinct MI325X]
    machine: 0x4c
    rocm: ">=7.2"
    support: standard
    stands_for: CDNA 3
    node: {family: 141, device_id: 0x74a1, vram_mib: 196592, simds: 1216, arrays: 32,
           revision: 1, vgpr_kib: 512, dies: 8, features: [sramecc, xnack]}
  gfx1010:
    cards: [Radeon RX 5600 XT, Radeon RX 5700, Radeon RX 5700 XT]
    asics: [navi10]
    machine: 0x33
    rocm: ">=6.4"
    support: standard
    stands_for: RDNA 1
    node: {family: 143, device_id: 0x731f, vram_mib: 8176, simds: 80, arrays: 4, revision: 2}
  gfx1011:
    cards: [Radeon PRO V520, Radeon PRO 5600M]
    asics: [navi12]
    machine: 0x34
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1010
    node: {family: 143, device_id: 0x7362, vram_mib: 8176, simds: 72, arrays: 4}
  gfx1012:
    cards: [Radeon RX 5500, Radeon RX 5500 XT, Radeon PRO W5500]
    asics: [navi14]
    machine: 0x35
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1010
    node: {family: 143, device_id: 0x7340, vram_mib: 8176, simds: 44, arrays: 2}
  gfx1030:
    cards: [Radeon RX 6800, Radeon RX 6800 XT, Radeon RX 6900 XT, Radeon RX 6950 XT, Radeon PRO W6800]
    asics: [sienna_cichlid]
    machine: 0x36
    rocm: ">=6.4"
    support: standard
    stands_for: RDNA 2
    node: {family: 143, device_id: 0x73bf, vram_mib: 16368, simds: 160, arrays: 8}
  gfx1031:
    cards: [Radeon RX 6700, Radeon RX 6700 XT, Radeon RX 6750 XT, Radeon RX 6800M]
    asics: [navy_flounder]
    machine: 0x37
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 143, device_id: 0x73df, vram_mib: 12272, simds: 80, arrays: 4}
  gfx1032:
    cards: [Radeon RX 6600, Radeon RX 6600 XT, Radeon RX 6650 XT, Radeon PRO W6600]
    asics: [dimgrey_cavefish]
    machine: 0x38
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 143, device_id: 0x73ef, vram_mib: 8176, simds: 64, arrays: 4}
  gfx1033:
    cards: [Steam Deck]
    integrated: true
    asics: [vangogh]
    machine: 0x39
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 144, device_id: 0x163f, vram_mib: 1024, simds: 16, arrays: 1}
  gfx1034:
    cards: [Radeon RX 6400, Radeon RX 6500 XT]
    asics: [beige_goby]
    machine: 0x3e
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 143, device_id: 0x743f, vram_mib: 4080, simds: 32, arrays: 2}
  gfx1035:
    cards: [Radeon 660M, Radeon 680M]
    integrated: true
    asics: [yellow_carp]
    machine: 0x3d
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 146, device_id: 0x1681, vram_mib: 2048, simds: 24, arrays: 2,
           revision: 2}
  gfx1036:
    cards: [Ryzen 7000 graphics, Ryzen 9000 graphics, Radeon 610M]
    integrated: true
    machine: 0x45
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1030
    ggml_from: gfx1030
    node: {family: 149, device_id: 0x13c0, vram_mib: 2048, simds: 4, arrays: 1,
           revision: 1}
  gfx1100:
    cards: [Radeon RX 7900 XT, Radeon RX 7900 XTX, Radeon RX 7900 GRE, Radeon PRO W7800, Radeon PRO W7900]
    machine: 0x41
    rocm: ">=6.4"
    support: standard
    stands_for: RDNA 3
    node: {family: 145, device_id: 0x744c, vram_mib: 24560, simds: 192, arrays: 12, vgpr_kib: 384}
  gfx1101:
    cards: [Radeon RX 7700 XT, Radeon RX 7800 XT, Radeon PRO W7700]
    machine: 0x46
    rocm: ">=6.4"
    support: standard
    node: {family: 145, device_id: 0x747e, vram_mib: 16368, simds: 120, arrays: 6, vgpr_kib: 384}
  gfx1102:
    cards: [Radeon RX 7600, Radeon RX 7600 XT, Radeon RX 7700S]
    machine: 0x47
    rocm: ">=6.4"
    support: standard
    node: {family: 145, device_id: 0x7489, vram_mib: 8176, simds: 56, arrays: 4}
  gfx1103:
    cards: [Radeon 740M, Radeon 760M, Radeon 780M]
    integrated: true
    machine: 0x44
    rocm: ">=6.4"
    support: standard
    rocblas_from: gfx1102
    node: {family: 148, device_id: 0x15bf, vram_mib: 2048, simds: 24, arrays: 2}
  gfx1150:
    cards: [Radeon 880M, Radeon 890M]
    integrated: true
    machine: 0x43
    rocm: ">=6.4"
    support: experimental
    stands_for: RDNA 3.5
    rocblas_from: gfx1102
    node: {family: 150, device_id: 0x150e, vram_mib: 2048, simds: 32, arrays: 2}
  gfx1151:
    cards: [Radeon 8050S, Radeon 8060S]
    integrated: true
    machine: 0x4a
    rocm: ">=7.2"
    support: standard
    stands_for: RDNA 3.5
    driver_need: {property: cwsr_size, at_least: 1,
                  linux: "6.18.4 (Ubuntu 24.04: HWE 6.17.0-19 or OEM 6.14.0-1018)",
                  otherwise: "it gives no cwsr_size, and queues then fail to start or hang"}
    node: {family: 150, device_id: 0x1586, vram_mib: 65536, simds: 80, arrays: 4,
           vgpr_kib: 384}
  gfx1152:
    cards: [Radeon 840M, Radeon 860M]
    integrated: true
    machine: 0x55
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1102
    node: {family: 150, device_id: 0x1114, vram_mib: 2048, simds: 16, arrays: 1}
  gfx1153:
    cards: [Radeon 820M]
    integrated: true
    machine: 0x58
    rocm: ">=6.4"
    support: experimental
    rocblas_from: gfx1102
    node: {family: 150, device_id: 0x1902, vram_mib: 2048, simds: 4, arrays: 1}
  gfx1200:
    cards: [Radeon RX 9060, Radeon RX 9060 XT]
    machine: 0x48
    rocm: ">=7.2"
    support: standard
    node: {family: 152, device_id: 0x7590, vram_mib: 16304, simds: 64, arrays: 4, vgpr_kib: 384}
  gfx1201:
    cards: [Radeon RX 9070, Radeon RX 9070 XT, Radeon AI PRO R9700]
    machine: 0x4e
    rocm: ">=7.2"
    support: standard
    stands_for: RDNA 4
    node: {family: 152, device_id: 0x7550, vram_mib: 16304, simds: 128, arrays: 8,
           revision: 1, vgpr_kib: 384}
