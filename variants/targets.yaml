# The one table of gfx targets.
#   cards    the best-known products with this chip
#   machine  the EF_AMDGPU_MACH byte in the e_flags of its code objects
#   rocm     the ROCm versions that packages are built for; with none, the target
#            is only known by name and can be presented by the virtual GPU
#   node     how the virtual GPU presents the chip. `properties` are lines of its KFD
#            topology node, under the kernel's names (bits 12 and 13 of `capability` are
#            the doorbell type, 22 to 25 the chip's revision); `family` is amdgpu's family id;
#            `vram_mib` is its memory; `integrated` marks a GPU that is part of a processor
format: 1
targets:
  gfx1030:
    cards: [Radeon RX 6800, Radeon RX 6800 XT, Radeon RX 6900 XT, Radeon RX 6950 XT]
    machine: 0x36
    rocm: []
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
  gfx1036:
    cards: [Radeon Graphics (Ryzen 7000)]
    machine: 0x45
    rocm: []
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
    cards: [Radeon RX 7900 XT, Radeon RX 7900 XTX, Radeon RX 7900 GRE, Radeon PRO W7900]
    machine: 0x41
    rocm: ["7.2"]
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
