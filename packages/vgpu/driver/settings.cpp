#include "driver/settings.h"

#include <dlfcn.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "driver/stop.h"

namespace vgpu {
namespace {

bool parse_device(const char* text, Settings& settings) {
  Device device{};
  char gfx[32];
  if (sscanf(text, "%u %u %u %u %u %u %" SCNu64 " %31s", &device.index, &device.gpu_id,
             &device.render_minor, &device.machine, &device.version, &device.family,
             &device.vram_bytes, gfx) != 8)
    return false;
  device.gfx = gfx;
  device.name = "Virtual " + device.gfx;
  settings.devices.push_back(device);
  return true;
}

bool parse_feature(const std::string& name, Device& device) {
  if (name == "integrated") return device.integrated = true;
  if (name == "sramecc") return device.sramecc = true;
  if (name == "xnack") return device.can_replay = true;
  return false;
}

bool parse_wave_order(const std::string& order, Settings& settings) {
  if (order == "forward") return true;
  settings.wave_order = order == "reverse" ? WaveOrder::kReverse : WaveOrder::kSeeded;
  return order == "reverse" || sscanf(order.c_str(), "seed:%" SCNu64, &settings.wave_seed) == 1;
}

bool parse_record(const std::string& record, Settings& settings) {
  const size_t space = record.find(' ');
  const std::string key = record.substr(0, space), value = record.substr(space + 1);
  if (key == "gpu") return parse_device(value.c_str(), settings);
  if (key == "feature")
    return !settings.devices.empty() && parse_feature(value, settings.devices.back());
  if (key == "wave-order") return parse_wave_order(value, settings);
  if (key == "execute")
    settings.execute = value == "1";
  else if (key == "max-instructions")
    settings.max_instructions = strtoull(value.c_str(), nullptr, 10);
  else if (key == "trace")
    settings.trace = value;
  else if (key == "fault" && !settings.devices.empty())
    settings.devices.back().faults.insert(value);
  else if (key == "group")
    settings.device_group = strtoul(value.c_str(), nullptr, 10);
  else if (key == "refuse")
    settings.refusals[value.substr(value.find(' ') + 1)] = atoi(value.c_str());
  else if (key == "target")
    settings.gfx_by_machine[atoi(value.c_str())] = value.substr(value.find(' ') + 1);
  else
    return false;
  return true;
}

Settings read_settings() {
  Settings settings;
  FILE* file = fopen((home() + "/settings").c_str(), "re");
  if (!file) return settings;
  char* record = nullptr;
  size_t capacity = 0;
  while (getdelim(&record, &capacity, '\0', file) > 0)
    if (!parse_record(record, settings)) stop(format("cannot read the setting '%s'", record));
  free(record);
  fclose(file);
  if (const char* tracing = getenv("ROCM_VGPU_NO_EXECUTE"); tracing && *tracing)
    settings.execute = false;
  return settings;
}

}  // namespace

const Device* Settings::device(unsigned gpu_id) const {
  for (const Device& device : devices)
    if (device.gpu_id == gpu_id) return &device;
  return nullptr;
}

std::string Settings::gfx_of(unsigned machine) const {
  const auto found = gfx_by_machine.find(machine);
  return found != gfx_by_machine.end() ? found->second : format("machine 0x%02x", machine);
}

// Here and elsewhere, statics are never destroyed: queue threads run until the process ends.
const std::string& home() {
  static const std::string* const folder = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&home), &self);
    const std::string path = self.dli_fname;
    return new std::string(path.substr(0, path.rfind('/')));
  }();
  return *folder;
}

const Settings& settings() {
  static const Settings* const instance = new Settings(read_settings());
  return *instance;
}

}  // namespace vgpu
