// What differs between chips, apart from mnemonics.
#pragma once

#include "driver/settings.h"

namespace vgpu::isa {

struct Architecture {
  // Throws a Fault for a generation that is not implemented.
  explicit Architecture(const Device& device);

  unsigned generation;
  bool has_accumulators;       // a second file of vector registers, for matrix results
  bool packs_work_item_ids;    // into v0, ten bits each; otherwise they are in v0, v1 and v2
  bool has_group_ids_in_ttmp;  // otherwise they follow the kernel's user registers
  bool has_wave32;
  bool permutes_whole_wave;    // otherwise each half of a 64-lane wave permutes within itself
  bool chooses_range_check;    // in a buffer's descriptor; otherwise its stride decides
  bool loads_whole_registers;  // a load into one half zeroes the other
};

}  // namespace vgpu::isa
