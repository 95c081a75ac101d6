// Scalar, global, flat and buffer memory instructions.

#include "isa/atomic.h"
#include "isa/transfer.h"

namespace vgpu::isa {
namespace {

u64 scalar_offset(const Wave& wave, const Instruction& i) {
  return (i[2].kind == Operand::kSgpr ? wave.read_scalar<u32>(i[2]) : i[2].wide) + i.offset;
}

u64 scalar_address(const Wave& wave, const Instruction& i) {
  return wave.read_scalar<u64>(i[1]) + scalar_offset(wave, i);
}

void scalar_load(Wave& wave, const Instruction& i) {
  const Operand& target = i[0];
  if (target.kind != Operand::kSgpr) throw Fault("the result is not a scalar register");
  const u8* source = wave.memory.at(scalar_address(wave, i) & ~u64{3}, 4 * target.count);
  // memcpy is many times faster when its size is a constant.
  u32* const words = &wave.sgprs[target.first];
  for (unsigned word = 0; word < target.count; ++word) memcpy(words + word, source + 4 * word, 4);
}

const u32* descriptor_in(const Wave& wave, const Operand& operand) {
  if (operand.kind != Operand::kSgpr || operand.count != 4)
    throw Fault("there is no buffer descriptor");
  return &wave.sgprs[operand.first];
}

// A word outside the buffer reads as zero.
void scalar_buffer_load(Wave& wave, const Instruction& i) {
  if (i[0].kind != Operand::kSgpr) throw Fault("the result is not a scalar register");
  const u64 size = descriptor_in(wave, i[1])[2], base = wave.read_scalar<u64>(i[1]);
  if (base >> 48) throw Fault("only raw buffers are implemented");
  u64 offset = scalar_offset(wave, i) & ~u64{3};
  for (unsigned word = 0; word < i[0].count; ++word, offset += 4)
    wave.sgprs[i[0].first + word] =
        offset < size ? wave.memory.read<u32>((base & ~u64{3}) + offset) : 0;
}

template <class T>
void narrow_scalar_load(Wave& wave, const Instruction& i) {
  wave.write_scalar<u32>(i[0], wave.memory.read<T>(scalar_address(wave, i) & -sizeof(T)));
}

// A 64-bit address in each lane, or a scalar base and a 32-bit offset in each lane.
class Global {
 public:
  static constexpr unsigned kGranule = kWidestAccess;

  Global(Wave& wave, const Instruction& i, const Operand& address) : wave_(wave) {
    const Operand& base = i[i.operand_count - 1];
    const u32* low = wave.vgpr(address);
    u64 start = i.offset;
    if (base.kind == Operand::kSgpr) {
      start += wave.read_scalar<u64>(base);
      each_lane(wave.lanes, [&](size_t n) { addresses_[n] = start + low[n]; });
    } else {
      const u32* high = wave.vgpr(address, 1);
      each_lane(wave.lanes,
                [&](size_t n) { addresses_[n] = start + (low[n] | u64{high[n]} << 32); });
    }
  }

  Places locate(unsigned, unsigned bytes, u8* nowhere) const {
    const u64 exec = wave_.exec();
    Places places;
    // Nearly always, one allocation holds every lane's bytes.
    u64 strays = 0;
    if (exec) {
      const Allocation& first = wave_.memory.holder(addresses_[__builtin_ctzll(exec)], bytes);
      const u64 start = first.address, last = first.size - bytes;
      const u64 host = reinterpret_cast<u64>(first.host);
      for (size_t lane = 0, lanes = wave_.lanes & -kBlock; lane < lanes; ++lane) {
        const u64 offset = addresses_[lane] - start;
        places[lane] = reinterpret_cast<u8*>(host + offset);
        strays |= offset | (last - offset);
      }
    }
    if (i64(strays) < 0)
      for (const unsigned lane : wave_.active())
        places[lane] = wave_.memory.at(addresses_[lane], bytes);
    for (const unsigned lane : LanesOf{~exec & wave_.all_lanes}) places[lane] = nowhere;
    return places;
  }

 protected:
  Lanes<u64> addresses_;
  Wave& wave_;
};

// Each lane addresses eight elements, and eight lanes exchange them as a square is transposed. For
// halves these are neighbours. For bytes they are every other four of 16.
template <class T>
void transposing_load(Wave& wave, const Instruction& i) {
  if (!wave.exec()) return;
  if (wave.lanes != 32 || wave.exec() != wave.all_lanes)
    throw Fault("only a whole wave of 32 lanes is implemented");
  const Places places = Global(wave, i, i[1]).locate(0, 8 * sizeof(T), nullptr);
  for (unsigned lane = 0; lane < 32; ++lane) {
    T items[8];
    for (unsigned n = 0; n < 8; ++n) {
      const unsigned source =
          sizeof(T) == 2 ? (lane & 24) | n : (lane & 16) | (n & 4) << 1 | (lane & 8) >> 1 | (n & 3);
      memcpy(&items[n], places[source] + lane % 8 * sizeof(T), sizeof(T));
    }
    for (unsigned word = 0; word < sizeof items / 4; ++word)
      memcpy(&wave.vgpr(i[0], word)[lane], &items[word * 4 / sizeof(T)], 4);
  }
}

// Like Global, but an address may also mean LDS or scratch.
struct Flat : Global {
  using Global::Global;

  Places locate(unsigned, unsigned bytes, u8* nowhere) const {
    return locate_each(wave_, nowhere, [&](unsigned lane) {
      const u64 address = addresses_[lane], window = address >> 32 << 32;
      if (window == kLdsAperture) return lds_at(wave_, address, bytes);
      if (window == kScratchAperture) return scratch_at(wave_, lane, u32(address), bytes);
      return wave_.memory.at(address, bytes);
    });
  }
};

// Operands, from `first` on: the lanes' offsets, the buffer's descriptor, a scalar offset.
class Buffer {
 public:
  static constexpr unsigned kGranule = 4;

  Buffer(Wave& wave, const Instruction& i, unsigned first = 1)
      : offsets_(wave.read<u32>(i.offen ? i[first] : Operand{})), wave_(wave) {
    const u32* descriptor = descriptor_in(wave, i[first + 1]);
    base_ = descriptor[0] | u64{descriptor[1] & 0xffff} << 32;
    size_ = descriptor[2];
    const u32 scalar_offset = wave.read_scalar<u32>(i[first + 2]);
    is_scratch_ = descriptor[1] == kScratchDescriptor[1] && descriptor[3] == kScratchDescriptor[3];
    if (is_scratch_) {
      // Its base and scalar offset count the bytes of all lanes together.
      start_ = u32(base_ + scalar_offset) / wave.lanes + i.offset;
      return;
    }
    const bool swizzled = descriptor[1] >> 30, adds_lane = descriptor[3] >> 23 & 1;
    const bool is_raw = wave.architecture.chooses_range_check
                            ? (descriptor[3] >> 28 & 3) == kRawRangeCheck
                            : (descriptor[1] >> 16 & 0x3fff) == 0;
    if (swizzled || adds_lane || !is_raw) throw Fault("only raw buffers are implemented");
    start_ = u64{scalar_offset} + i.offset;
  }

  Places locate(unsigned offset, unsigned bytes, u8* nowhere) const {
    return locate_each(wave_, nowhere, [&](unsigned lane) {
      const u64 start = start_ + offsets_[lane] + offset;
      if (is_scratch_) return scratch_at(wave_, lane, u32(start), bytes);
      return start + bytes <= size_ ? wave_.memory.at(base_ + start, bytes) : nullptr;
    });
  }

 private:
  static constexpr unsigned kRawRangeCheck = 3;

  const Lanes<u32> offsets_;
  Wave& wave_;
  u64 base_, size_, start_;
  bool is_scratch_;
};

// The lanes' words go side by side, from M0 on. The instruction's offset counts on both sides.
void load_into_lds(Wave& wave, const Instruction& i) {
  u8 zeros[4] = {};
  const Places places = Buffer(wave, i, 0).locate(0, 4, zeros);
  for (const unsigned lane : wave.active())
    if (u8* word = lds_at(wave, u16(wave.sgprs[kM0]) + i.offset + 4 * lane, 4))
      memcpy(word, places[lane], 4);
}

bool holds(const std::vector<u8>& memory, const u8* place) {
  return reinterpret_cast<u64>(place) - reinterpret_cast<u64>(memory.data()) < memory.size();
}

template <class Space>
void store_or_spoil(Wave& wave, const Space& space, const Width& width, const Operand& source) {
  store(wave, space, width, source);
  if (!wave.memory.spoils_next_store) return;
  // The top bit of a half's or a float's exponent: no tolerance hides that.
  constexpr u8 kExponentBit = 0x40;
  const unsigned bytes = std::min(width.bytes, 4u);
  const Places places = space.locate(0, bytes, nullptr);
  for (const unsigned lane : wave.active()) {
    // What a kernel stores for itself might never be read.
    if (!places[lane] || holds(wave.scratch, places[lane]) || holds(wave.lds, places[lane]))
      continue;
    places[lane][bytes - 1] ^= kExponentBit;
    wave.memory.spoils_next_store = false;
    return;
  }
}

template <class Space>
void run_atomic(Wave& wave, const Instruction& i, const Atomic& atomic) {
  // In a buffer instruction, the old value replaces the data.
  constexpr bool kIsBuffer = std::is_same_v<Space, Buffer>;
  const unsigned address = i.returns ? 1 : 0;
  const Operand& data = i[kIsBuffer ? 0 : address + 1];
  Operand expected = data;
  expected.first += atomic.bytes / 4;
  const Places places = [&] {
    if constexpr (kIsBuffer)
      return Buffer(wave, i).locate(0, atomic.bytes, nullptr);
    else
      return Space(wave, i, i[address]).locate(0, atomic.bytes, nullptr);
  }();
  modify(wave, i, atomic, places, data, expected, i.returns ? &i[0] : nullptr);
}

template <class Space>
void add_atomics(Table& t, const std::string& space, unsigned modifiers = 0) {
  const std::string prefix = space + "_atomic_";
  for (const Atomic& atomic : atomics())
    t[prefix + atomic.name + "_" + atomic.type] = t[prefix + atomic.old_name] = {
        [&atomic](Wave& wave, const Instruction& i) { run_atomic<Space>(wave, i, atomic); },
        modifiers | kOffsets | kCachePolicy};
}

template <class Space>
void add_addressed(Table& t, const std::string& prefix) {
  for (const Width& width : kLoads)
    t[prefix + "_load_" + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                           Space space(wave, i, i[1]);
                                           load(wave, space, width, i[0]);
                                         },
                                         kOffsets | kCachePolicy};
  for (const Width& width : kStores)
    t[prefix + "_store_" + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                            Space space(wave, i, i[0]);
                                            store_or_spoil(wave, space, width, i[1]);
                                          },
                                          kOffsets | kCachePolicy};
}

}  // namespace

void add_memory(Table& t) {
  for (const char* width : {"b32", "b64", "b96", "b128", "b256", "b512"}) {
    t[std::string("s_load_") + width] = {scalar_load, kOffsets | kCachePolicy};
    t[std::string("s_buffer_load_") + width] = {scalar_buffer_load, kOffsets | kCachePolicy};
  }
  t["s_load_u8"] = {narrow_scalar_load<u8>, kOffsets | kCachePolicy};
  t["s_load_i8"] = {narrow_scalar_load<i8>, kOffsets | kCachePolicy};
  t["s_load_u16"] = {narrow_scalar_load<u16>, kOffsets | kCachePolicy};
  t["s_load_i16"] = {narrow_scalar_load<i16>, kOffsets | kCachePolicy};

  add_addressed<Global>(t, "global");
  t["global_load_tr_b64"] = {transposing_load<u8>, kOffsets | kCachePolicy};
  t["global_load_tr_b128"] = {transposing_load<u16>, kOffsets | kCachePolicy};
  add_addressed<Flat>(t, "flat");
  add_atomics<Global>(t, "global");
  add_atomics<Flat>(t, "flat");
  add_atomics<Buffer>(t, "buffer", kOffen);

  t["buffer_load_b32 lds"] = {load_into_lds, kOffsets | kOffen | kCachePolicy};
  for (const Width& width : kLoads)
    t[std::string("buffer_load_") + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                                     Buffer buffer(wave, i);
                                                     load(wave, buffer, width, i[0]);
                                                   },
                                                   kOffsets | kOffen | kCachePolicy};
  for (const Width& width : kStores)
    t[std::string("buffer_store_") + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                                      Buffer buffer(wave, i);
                                                      store_or_spoil(wave, buffer, width, i[0]);
                                                    },
                                                    kOffsets | kOffen | kCachePolicy};
}

}  // namespace vgpu::isa
