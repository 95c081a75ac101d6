// The state in which a dispatch's waves begin, as the kernel's descriptor asks for it.
#pragma once

#include "isa/grid.h"
#include "isa/wave.h"

namespace vgpu::isa {

class WaveStart {
 public:
  // Throws a Fault for a dispatch that no chip would take.
  WaveStart(const Launch& launch, MemoryView& memory);

  u64 group_count() const { return u64{groups_[0]} * groups_[1] * groups_[2]; }
  u64 entry() const { return packet_.kernel_object + descriptor_.entry_offset; }

  // Enough for any workgroup. They share `lds`, which gets its size here.
  std::vector<Wave> make_waves(MemoryView& memory, std::vector<u8>& lds) const;

  // Readies the waves that this workgroup needs, and ends the others.
  void begin(u64 group, std::vector<Wave>& waves) const;

 private:
  using Triple = std::array<u32, 3>;

  // What differs between the waves of a workgroup.
  struct WorkItems {
    u64 exec = 0;
    std::array<Lanes<u32>, 3> ids{};
  };

  std::vector<WorkItems> work_items(const Triple& size) const;
  void set_user_sgprs(const Launch& launch, MemoryView& memory);
  void set_group_sgprs(Wave& wave, const Triple& group, unsigned index, unsigned waves) const;
  unsigned preloaded_words() const;

  const hsa::Dispatch& packet_;
  Events& events_;
  const Architecture architecture_;
  const hsa::KernelDescriptor descriptor_;
  const unsigned lanes_, axes_;
  const Triple full_size_;
  Triple groups_;
  std::array<u32, 40> user_sgprs_{};  // and zeros for those that follow them
  std::vector<WorkItems> full_group_;
};

}  // namespace vgpu::isa
