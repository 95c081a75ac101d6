// What the launcher asked for. rocm_vgpu/files.py writes it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace vgpu {

struct Device {
  unsigned index, gpu_id, render_minor;
  unsigned machine;  // the EF_AMDGPU_MACH of the code that it runs
  unsigned version;  // KFD's gfx_target_version
  unsigned family;
  bool integrated, sramecc;
  bool can_replay;  // page faults: a process may switch XNACK on
  uint64_t vram_bytes;
  std::string gfx, name;
  std::set<std::string> faults;

  bool has_fault(const char* fault) const { return faults.count(fault) != 0; }
  unsigned generation() const { return version / 10000; }
};

enum class WaveOrder { kForward, kReverse, kSeeded };

struct Settings {
  bool execute = true;
  uint64_t max_instructions = 0;  // of one workgroup
  WaveOrder wave_order = WaveOrder::kForward;
  uint64_t wave_seed = 0;
  std::string trace;
  std::map<std::string, int> refusals;  // the errno that opening a device file gives
  unsigned device_group = 0;
  std::vector<Device> devices;
  std::map<unsigned, std::string> gfx_by_machine;

  const Device* device(unsigned gpu_id) const;
  std::string gfx_of(unsigned machine) const;
};

// The launcher's temporary folder, from which this library was preloaded.
const std::string& home();

// Read at first use. A process that outlives the launcher has no devices.
const Settings& settings();

}  // namespace vgpu
