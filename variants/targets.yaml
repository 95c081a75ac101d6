# The one table of gfx targets.
#   cards    the best-known products with this chip
#   machine  the EF_AMDGPU_MACH byte in the e_flags of its code objects
#   rocm     the ROCm versions that packages are built for; with none, the target
#            is only known by name and can be presented by the virtual GPU
format: 1
targets:
  gfx1030:
    cards: [Radeon RX 6800, Radeon RX 6800 XT, Radeon RX 6900 XT, Radeon RX 6950 XT]
    machine: 0x36
    rocm: []
  gfx1036:
    cards: [Radeon Graphics (Ryzen 7000)]
    machine: 0x45
    rocm: []
  gfx1100:
    cards: [Radeon RX 7900 XT, Radeon RX 7900 XTX, Radeon RX 7900 GRE, Radeon PRO W7900]
    machine: 0x41
    rocm: ["7.2"]
