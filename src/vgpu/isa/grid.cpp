#include "isa/grid.h"

#include <algorithm>
#include <cinttypes>

#include "isa/wave.h"

namespace vgpu::isa {
namespace {

using hsa::field;
using Triple = std::array<u32, 3>;

constexpr u32 kLdsGranule = 512, kMaxLdsBytes = 64 << 10, kMaxWorkItems = 1024;
// A wave that waits for another in a loop must let it run.
constexpr unsigned kTimeSlice = 1 << 16;
// Code that wants its arguments preloaded begins with this much code to load them without help.
constexpr unsigned kPreloadPrologue = 256;

class Grid {
 public:
  Grid(const Launch& launch, Program& program, MemoryView& memory)
      : launch_(launch),
        packet_(launch.packet),
        architecture_(launch.device),
        program_(program),
        memory_(memory),
        descriptor_(memory.read<hsa::KernelDescriptor>(packet_.kernel_object)),
        entry_(packet_.kernel_object + descriptor_.entry_offset),
        lanes_(architecture_.has_wave32 && field(descriptor_.properties, 10, 1) ? 32 : 64) {
    const u64 items = u64{packet_.workgroup[0]} * packet_.workgroup[1] * packet_.workgroup[2];
    if (items == 0 || items > kMaxWorkItems || packet_.lds_bytes > kMaxLdsBytes)
      throw Fault("its workgroup does not fit on a compute unit");
    if (field(descriptor_.rsrc1, 12, 4)) throw Fault("only rounding to nearest is implemented");

    lds_.resize((packet_.lds_bytes + kLdsGranule - 1) / kLdsGranule * kLdsGranule);
    for (unsigned first = 0; first < items; first += lanes_)
      waves_.push_back({architecture_, lanes_, memory_, lds_});
  }

  u64 run() {
    Triple groups;
    for (unsigned axis = 0; axis < 3; ++axis)
      groups[axis] =
          (u64{packet_.grid[axis]} + packet_.workgroup[axis] - 1) / packet_.workgroup[axis];
    for (u32 z = 0; z < groups[2]; ++z)
      for (u32 y = 0; y < groups[1]; ++y)
        for (u32 x = 0; x < groups[0] && !launch_.cancelled; ++x) run_workgroup({x, y, z});
    return executed_;
  }

 private:
  void run_workgroup(const Triple& group) {
    // The last workgroup on an axis may be a partial one.
    Triple size;
    for (unsigned axis = 0; axis < 3; ++axis)
      size[axis] = std::min<u32>(packet_.workgroup[axis],
                                 packet_.grid[axis] - group[axis] * packet_.workgroup[axis]);
    const unsigned count = (size[0] * size[1] * size[2] + lanes_ - 1) / lanes_;
    for (unsigned index = 0; index < count; ++index) {
      Wave& wave = waves_[index];
      wave.state = Wave::kRunning;
      wave.pc = entry_ + (preloaded_words() ? kPreloadPrologue : 0);
      wave.denormals32 = field(descriptor_.rsrc1, 16, 2);
      wave.denormals64 = field(descriptor_.rsrc1, 18, 2);
      set_up_sgprs(wave, group, index, count);
      set_up_lanes(wave, size, index);
    }

    const auto first = waves_.begin(), end = first + count;
    const auto any = [&](Wave::State state) {
      return std::any_of(first, end, [=](const Wave& wave) { return wave.state == state; });
    };
    while (any(Wave::kRunning) && !launch_.cancelled) {
      for (auto wave = first; wave != end; ++wave) run_wave(*wave);
      // A barrier opens when every wave has reached it or ended.
      const bool opens = !any(Wave::kRunning) && !any(Wave::kYielded);
      for (auto wave = first; wave != end; ++wave)
        if (wave->state == (opens ? Wave::kAtBarrier : Wave::kYielded))
          wave->state = Wave::kRunning;
    }
  }

  unsigned preloaded_words() const { return field(descriptor_.argument_preload, 0, 7); }

  // The descriptor's bits say which values the kernel wants, and they come in this order.
  void set_up_sgprs(Wave& wave, const Triple& group, unsigned index, unsigned waves) const {
    const struct {
      unsigned registers;
      u64 value;
    } user[] = {
        {4, 0},  // the scratch buffer, which is not implemented
        {2, reinterpret_cast<u64>(&packet_)},
        {2, launch_.queue_address},
        {2, packet_.arguments},
        {2, launch_.dispatch_id},
        {2, 0},  // flat scratch, likewise
        {1, packet_.private_bytes},
    };
    wave.sgprs = {};
    unsigned next = 0;
    for (unsigned bit = 0; bit < std::size(user); ++bit) {
      if (!field(descriptor_.properties, bit, 1)) continue;
      memcpy(&wave.sgprs[next], &user[bit].value, user[bit].registers == 1 ? 4 : 8);
      next += user[bit].registers;
    }
    const u64 preloaded = packet_.arguments + 4 * field(descriptor_.argument_preload, 7, 9);
    for (unsigned word = 0; word < preloaded_words(); ++word)
      wave.sgprs.at(next++) = memory_.read<u32>(preloaded + 4 * word);

    if (architecture_.has_group_ids_in_ttmp) {
      wave.sgprs[kTtmp + 7] = group[2] << 16 | u16(group[1]);
      wave.sgprs[kTtmp + 8] = index << 25;
      wave.sgprs[kTtmp + 9] = group[0];
      return;
    }
    next = field(descriptor_.rsrc2, 1, 5);
    for (unsigned axis = 0; axis < 3; ++axis)
      if (field(descriptor_.rsrc2, 7 + axis, 1)) wave.sgprs[next++] = group[axis];
    if (field(descriptor_.rsrc2, 10, 1))
      wave.sgprs[next] = u32{index == 0} << 31 | index << 20 | waves;
  }

  void set_up_lanes(Wave& wave, const Triple& size, unsigned index) const {
    const unsigned axes = std::min(field(descriptor_.rsrc2, 11, 2) + 1, 3u);
    u64 exec = 0;
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      const u32 item = index * lanes_ + lane;
      const Triple id{item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
      if (id[2] >= size[2]) break;
      exec |= u64{1} << lane;
      wave.vgpr(0)[lane] = id[0];
      for (unsigned axis = 1; axis < axes; ++axis) {
        if (architecture_.packs_work_item_ids)
          wave.vgpr(0)[lane] |= id[axis] << 10 * axis;
        else
          wave.vgpr(axis)[lane] = id[axis];
      }
    }
    wave.write_mask(sgpr_pair(kExec), exec);
  }

  void run_wave(Wave& wave) {
    const Instruction* last = nullptr;
    for (unsigned step = 0; step < kTimeSlice && wave.state == Wave::kRunning; ++step) {
      const Instruction* next = last ? last->successor : nullptr;
      if (!next || next->address != wave.pc) {
        next = &fetch(wave.pc);
        if (last) last->successor = next;
      }
      last = next;
      wave.pc += next->size;
      ++executed_;
      try {
        next->operation->execute(wave, *next);
      } catch (const std::exception& error) {
        throw Fault(
            format("%s: `%s`%s", error.what(), next->text.c_str(), place(next->address).c_str()));
      }
    }
  }

  const Instruction& fetch(u64 address) {
    try {
      return program_.at(memory_, address);
    } catch (const Fault& fault) {
      throw Fault(fault.what() + place(address));
    }
  }

  std::string place(u64 address) const {
    return format(" (at byte %" PRId64 ")", i64(address - entry_));
  }

  const Launch& launch_;
  const hsa::Dispatch& packet_;
  const Architecture architecture_;
  Program& program_;
  MemoryView& memory_;
  const hsa::KernelDescriptor descriptor_;
  const u64 entry_;
  const unsigned lanes_;
  std::vector<u8> lds_;
  std::vector<Wave> waves_;
  u64 executed_ = 0;
};

}  // namespace

uint64_t run_grid(const Launch& launch, Program& program, MemoryView& memory) {
  return Grid(launch, program, memory).run();
}

}  // namespace vgpu::isa
