#include "isa/wave_start.h"

#include <algorithm>

#include "isa/transfer.h"

namespace vgpu::isa {
namespace {

using hsa::field;

constexpr u32 kLdsGranule = 512, kMaxLdsBytes = 64 << 10, kMaxWorkItems = 1024;
constexpr u32 kMaxPrivateBytes = 1 << 20;
// Code that wants its arguments preloaded begins with this much code to load them without help.
constexpr unsigned kPreloadPrologue = 256;

u64 rounded_up(u64 count, u64 unit) { return (count + unit - 1) / unit; }

}  // namespace

WaveStart::WaveStart(const Launch& launch, MemoryView& memory)
    : packet_(launch.packet),
      events_(launch.events),
      architecture_(launch.device),
      descriptor_(memory.read<hsa::KernelDescriptor>(packet_.kernel_object)),
      lanes_(architecture_.has_wave32 && field(descriptor_.properties, 10, 1) ? 32 : 64),
      axes_(std::min(field(descriptor_.rsrc2, 11, 2) + 1, 3u)),
      full_size_{packet_.workgroup[0], packet_.workgroup[1], packet_.workgroup[2]} {
  const u64 items = u64{full_size_[0]} * full_size_[1] * full_size_[2];
  if (items == 0 || items > kMaxWorkItems || packet_.lds_bytes > kMaxLdsBytes ||
      packet_.private_bytes > kMaxPrivateBytes)
    throw Fault("its workgroup does not fit on a compute unit");
  if (field(descriptor_.rsrc1, 12, 4)) throw Fault("only rounding to nearest is implemented");
  for (unsigned axis = 0; axis < 3; ++axis)
    groups_[axis] = rounded_up(packet_.grid[axis], full_size_[axis]);
  set_user_sgprs(launch, memory);
  full_group_ = work_items(full_size_);
}

std::vector<Wave> WaveStart::make_waves(MemoryView& memory, std::vector<u8>& lds) const {
  lds.resize(rounded_up(packet_.lds_bytes, kLdsGranule) * kLdsGranule);
  std::vector<Wave> waves;
  waves.reserve(full_group_.size());
  while (waves.size() < full_group_.size())
    waves.emplace_back(architecture_, lanes_, memory, events_, lds, packet_.private_bytes);
  return waves;
}

void WaveStart::begin(u64 group, std::vector<Wave>& waves) const {
  const u64 row = group / groups_[0];
  const Triple id{u32(group % groups_[0]), u32(row % groups_[1]), u32(row / groups_[1])};
  // The last workgroup on an axis may be a partial one.
  Triple size;
  for (unsigned axis = 0; axis < 3; ++axis)
    size[axis] = std::min(full_size_[axis], packet_.grid[axis] - id[axis] * full_size_[axis]);
  const auto partial = size == full_size_ ? std::vector<WorkItems>() : work_items(size);
  const std::vector<WorkItems>& items = partial.empty() ? full_group_ : partial;

  for (unsigned index = 0; index < waves.size(); ++index) {
    Wave& wave = waves[index];
    wave.state = index < items.size() ? Wave::kRunning : Wave::kEnded;
    if (wave.state == Wave::kEnded) continue;
    wave.pc = entry() + (preloaded_words() ? kPreloadPrologue : 0);
    wave.is_indexing = false;
    wave.denormals32 = field(descriptor_.rsrc1, 16, 2);
    wave.denormals64 = field(descriptor_.rsrc1, 18, 2);
    memcpy(wave.sgprs.data(), user_sgprs_.data(), sizeof user_sgprs_);
    set_group_sgprs(wave, id, index, items.size());
    wave.write_mask(sgpr_pair(kExec), items[index].exec);
    for (unsigned axis = 0; axis < (architecture_.packs_work_item_ids ? 1 : axes_); ++axis)
      wave.merge(wave.vgpr(axis), items[index].ids[axis]);
  }
}

std::vector<WaveStart::WorkItems> WaveStart::work_items(const Triple& size) const {
  const u32 count = size[0] * size[1] * size[2];
  std::vector<WorkItems> waves(rounded_up(count, lanes_));
  for (u32 item = 0; item < count; ++item) {
    const Triple id{item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
    WorkItems& wave = waves[item / lanes_];
    const unsigned lane = item % lanes_;
    wave.exec |= u64{1} << lane;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      if (architecture_.packs_work_item_ids)
        wave.ids[0][lane] |= id[axis] << 10 * axis;
      else
        wave.ids[axis][lane] = id[axis];
    }
  }
  return waves;
}

unsigned WaveStart::preloaded_words() const { return field(descriptor_.argument_preload, 0, 7); }

// The descriptor's bits say which values the kernel wants, and they come in this order.
void WaveStart::set_user_sgprs(const Launch& launch, MemoryView& memory) {
  const u64 packet = reinterpret_cast<u64>(&packet_), flat_scratch = 0;
  const struct {
    const void* value;
    unsigned registers;
  } user[] = {
      {&kScratchDescriptor, 4},    {&packet, 2},
      {&launch.queue_address, 2},  {&packet_.arguments, 2},
      {&launch.dispatch_id, 2},    {&flat_scratch, 2},
      {&packet_.private_bytes, 1},
  };
  unsigned next = 0;
  for (unsigned bit = 0; bit < std::size(user); ++bit) {
    if (!field(descriptor_.properties, bit, 1)) continue;
    memcpy(&user_sgprs_[next], user[bit].value, 4 * user[bit].registers);
    next += user[bit].registers;
  }
  const u64 preloaded = packet_.arguments + 4 * field(descriptor_.argument_preload, 7, 9);
  for (unsigned word = 0; word < preloaded_words(); ++word)
    user_sgprs_.at(next++) = memory.read<u32>(preloaded + 4 * word);
}

// The wave's offset into scratch would follow. Each wave has its own, so that stays zero.
void WaveStart::set_group_sgprs(Wave& wave, const Triple& group, unsigned index,
                                unsigned waves) const {
  if (architecture_.has_group_ids_in_ttmp) {
    wave.sgprs[kTtmp + 7] = group[2] << 16 | u16(group[1]);
    wave.sgprs[kTtmp + 8] = index << 25;
    wave.sgprs[kTtmp + 9] = group[0];
    return;
  }
  unsigned next = field(descriptor_.rsrc2, 1, 5);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (field(descriptor_.rsrc2, 7 + axis, 1)) wave.sgprs[next++] = group[axis];
  if (field(descriptor_.rsrc2, 10, 1))
    wave.sgprs[next] = u32{index == 0} << 31 | index << 20 | waves;
}

}  // namespace vgpu::isa
