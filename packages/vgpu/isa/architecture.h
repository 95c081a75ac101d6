// What differs between chips, apart from mnemonics.
#pragma once

#include "driver/settings.h"

namespace vgpu::isa {

struct Architecture {
  // Throws a Fault for a generation that is not implemented.
  explicit Architecture(const Device& device);

  unsigned generation;
  unsigned vector_registers;   // twice as many where matrix results have their own
  bool packs_work_item_ids;    // into v0, ten bits each; otherwise they are in v0, v1 and v2
  bool has_group_ids_in_ttmp;  // otherwise they follow the kernel's user registers
  bool has_wave32;
  bool permutes_whole_wave;    // otherwise each half of a 64-lane wave permutes within itself
  bool chooses_range_check;    // in a buffer's descriptor; otherwise its stride decides
  bool wmma_repeats_inputs;    // in every 16 lanes; otherwise each 16 hold a part
  bool has_ocp_floats;         // of 8 bits; otherwise they are AMD's older ones
  bool loads_whole_registers;  // a load into one half zeroes the other
};

}  // namespace vgpu::isa
