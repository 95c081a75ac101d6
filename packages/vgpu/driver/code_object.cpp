#include "driver/code_object.h"

#include <elf.h>

namespace vgpu {
namespace {

constexpr uint64_t kPage = 4096;
constexpr unsigned kAmdgpu = 224;  // e_machine
constexpr unsigned kAbiV4 = 2, kXnackShift = 8, kSrameccShift = 10;

// The loader copies whole segments, and the first one begins with the ELF header.
std::optional<uint64_t> find_image(MemoryView& memory, uint64_t inside) {
  const uint64_t first = memory.holder(inside, 1).address;
  for (uint64_t page = inside & ~(kPage - 1); page >= first; page -= kPage) {
    const auto header = memory.read<Elf64_Ehdr>(page);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == kAmdgpu) return page;
  }
  return std::nullopt;
}

std::map<int64_t, uint64_t> dynamic_section(MemoryView& memory, uint64_t image) {
  std::map<int64_t, uint64_t> values;
  const auto header = memory.read<Elf64_Ehdr>(image);
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    const auto segment = memory.read<Elf64_Phdr>(image + header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_DYNAMIC) continue;
    for (uint64_t offset = 0; offset < segment.p_filesz; offset += sizeof(Elf64_Dyn)) {
      const auto entry = memory.read<Elf64_Dyn>(image + segment.p_vaddr + offset);
      values[entry.d_tag] = entry.d_un.d_val;
    }
  }
  return values;
}

std::string read_string(MemoryView& memory, uint64_t address) {
  std::string text;
  while (const char letter = memory.read<char>(address++)) text += letter;
  return text;
}

// Two bits of e_flags: the chip lacks the feature, any, off, on.
std::optional<bool> required(const Elf64_Ehdr& header, unsigned shift) {
  // Older code objects give these bits another meaning, and are left to the runtime's check.
  const unsigned setting =
      header.e_ident[EI_ABIVERSION] >= kAbiV4 ? header.e_flags >> shift & 3 : 0;
  return setting < 2 ? std::nullopt : std::optional(setting == 3);
}

}  // namespace

std::string KernelSymbol::features() const {
  std::string text;
  if (sramecc) text += *sramecc ? ":sramecc+" : ":sramecc-";
  if (xnack) text += *xnack ? ":xnack+" : ":xnack-";
  return text.erase(0, 1);
}

std::optional<KernelSymbol> find_kernel_symbol(MemoryView& memory, uint64_t descriptor) {
  const auto image = find_image(memory, descriptor);
  if (!image) return std::nullopt;
  auto dynamic = dynamic_section(memory, *image);
  if (!dynamic[DT_HASH] || !dynamic[DT_SYMTAB]) return std::nullopt;

  const uint32_t symbols = memory.read<uint32_t>(*image + dynamic[DT_HASH] + 4);
  const uint64_t table = *image + dynamic[DT_SYMTAB];
  for (uint32_t i = 0; i < symbols; ++i) {
    const auto symbol = memory.read<Elf64_Sym>(table + i * sizeof(Elf64_Sym));
    if (*image + symbol.st_value != descriptor) continue;
    const std::string name = read_string(memory, *image + dynamic[DT_STRTAB] + symbol.st_name);
    const size_t suffix = name.rfind(".kd");
    if (suffix == std::string::npos) continue;
    const auto header = memory.read<Elf64_Ehdr>(*image);
    return KernelSymbol{name.substr(0, suffix), header.e_flags & 0xff,
                        required(header, kSrameccShift), required(header, kXnackShift)};
  }
  return std::nullopt;
}

}  // namespace vgpu
