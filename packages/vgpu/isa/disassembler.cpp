#include "isa/disassembler.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "driver/stop.h"

namespace vgpu::isa {
namespace {

constexpr const char* kComgr = "libamd_comgr.so.3";

struct Request {
  uint64_t address, available;
  const uint8_t* bytes;
  std::string text;
};

uint64_t read_code(uint64_t from, char* to, uint64_t size, void* context) {
  const auto& request = *static_cast<Request*>(context);
  const uint64_t skipped = std::min(from - request.address, request.available);
  size = std::min(size, request.available - skipped);
  memcpy(to, request.bytes + skipped, size);
  return size;
}

void take_text(const char* text, void* context) { static_cast<Request*>(context)->text = text; }

void ignore_annotation(uint64_t, void*) {}

class Comgr {
 public:
  Comgr() {
    // By soname, this finds the copy that HIP has loaded, whichever environment that is from.
    void* library = dlopen(kComgr, RTLD_LAZY);
    if (library) {
      create_ = reinterpret_cast<Create>(dlsym(library, "amd_comgr_create_disassembly_info"));
      decode_ = reinterpret_cast<Decode>(dlsym(library, "amd_comgr_disassemble_instruction"));
    }
    if (!create_ || !decode_)
      throw Fault(
          format("its code is decoded by %s, which the program has not loaded.\n"
                 "Fix: link the program with it, or pass --no-execute",
                 kComgr));
  }

  // The instruction's size, or 0.
  uint64_t decode(const std::string& gfx, Request& request) {
    std::lock_guard lock(mutex_);
    uint64_t& decoder = decoders_[gfx];
    if (!decoder && create_(("amdgcn-amd-amdhsa--" + gfx).c_str(), read_code, take_text,
                            ignore_annotation, &decoder) != 0)
      throw Fault(format("%s cannot decode %s", kComgr, gfx.c_str()));
    uint64_t size = 0;
    return decode_(decoder, request.address, &request, &size) == 0 ? size : 0;
  }

 private:
  using Create = int (*)(const char* isa, decltype(&read_code), decltype(&take_text),
                         decltype(&ignore_annotation), uint64_t* decoder);
  using Decode = int (*)(uint64_t decoder, uint64_t address, void* context, uint64_t* size);

  Create create_ = nullptr;
  Decode decode_ = nullptr;
  std::mutex mutex_;
  std::map<std::string, uint64_t> decoders_;
};

// LLVM 21 takes the long v_cmpx of gfx8 and gfx9 only with EXEC as its result, although any pair of
// scalar registers is valid. So it is given that, and the real result is put into its text.
unsigned decode_long_cmpx(Comgr& comgr, const Device& device, Request& request) {
  constexpr uint8_t kLongComparison = 0xd0, kExecCode = 126, kVccCode = 106, kLastPair = 100;
  uint8_t bytes[8];
  if (device.generation() > 9 || request.available < sizeof bytes) return 0;
  memcpy(bytes, request.bytes, sizeof bytes);
  const unsigned result = std::exchange(bytes[0], kExecCode);
  if (bytes[3] != kLongComparison || (result > kLastPair && result != kVccCode)) return 0;
  Request edited{request.address, sizeof bytes, bytes, {}};
  const unsigned size = comgr.decode(device.gfx, edited);
  const size_t at = edited.text.find(" exec,");
  if (at == std::string::npos) return 0;
  request.text = edited.text.replace(
      at + 1, 4, result == kVccCode ? "vcc" : format("s[%u:%u]", result, result + 1));
  return size;
}

}  // namespace

Disassembly disassemble(const Device& device, MemoryView& memory, uint64_t address) {
  static Comgr* const comgr = new Comgr;
  const Allocation code = memory.holder(address, 4);
  Request request{address, code.address + code.size - address, memory.at(address, 4), {}};
  unsigned size = comgr->decode(device.gfx, request);
  if (size == 0) size = decode_long_cmpx(*comgr, device, request);
  // LLVM 21 decodes v_mov_b16 only for the first gfx11 chips, whose instructions the later have
  // too.
  if (size == 0 && device.generation() == 11) size = comgr->decode("gfx1100", request);
  const size_t start = request.text.find_first_not_of(" \t");
  if (size == 0 || start == std::string::npos)
    throw Fault(format("0x%08x is not an instruction", memory.read<uint32_t>(address)));
  return {request.text.substr(start, request.text.find_last_not_of(" \t\n") + 1 - start), size};
}

}  // namespace vgpu::isa
