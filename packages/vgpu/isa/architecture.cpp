#include "isa/architecture.h"

#include "driver/stop.h"
#include "isa/instruction.h"

namespace vgpu::isa {

Architecture::Architecture(const Device& device) : generation(device.generation()) {
  if (generation < 8 || generation > 12)
    throw Fault(device.gfx + " code cannot be executed.\nFix: pass --no-execute");
  const bool is_cdna = device.version == 90008 || device.version == 90010 ||
                       (generation == 9 && device.version >= 90400);
  vector_registers = is_cdna ? 2 * kVgprs : kVgprs;
  packs_work_item_ids = generation >= 11 || (is_cdna && device.version > 90008);
  has_group_ids_in_ttmp = generation >= 12;
  has_wave32 = chooses_range_check = generation >= 10;
  permutes_whole_wave = generation < 10 || generation >= 12;
  wmma_repeats_inputs = generation < 12;
  has_ocp_floats = device.version >= 90500;
  // The error-correcting code covers a whole register.
  loads_whole_registers = device.sramecc;
}

}  // namespace vgpu::isa
