// The loads from buffers that only Tensile's assembly has. Both run over the buffer's end.

#include "oracle.h"

constexpr u32 kLanes = 64, kInside = 41, kUntouched = 7;

struct Data {
  u32 in[2 * kLanes], scalars[4], lds[2 * kLanes];
};

__global__ void load(Data* data) {
#ifdef __GFX9__
  __shared__ u32 lds[2 * kLanes];
  const u32 lane = threadIdx.x, start = u32(u64(lds));
  const Vector<u32, 4> buffer = {u32(u64(data)), u32(u64(data) >> 32), 4 * kInside, 0x20000};
  Vector<u32, 4> words;
  asm volatile("s_buffer_load_dwordx4 %0, %1, %2\n s_waitcnt lgkmcnt(0)"
               : "=&s"(words)
               : "s"(buffer), "s"(4 * (kInside - 3)));
  for (int n = 0; n < 4; ++n) data->scalars[n] = words[n];

  lds[lane] = lds[kLanes + lane] = kUntouched;
  __syncthreads();
  asm volatile(
      "s_mov_b32 m0, %0\n s_nop 0\n buffer_load_dword %1, %2, 0 offen offset:8 lds\n s_waitcnt "
      "vmcnt(0)"
      :
      : "s"(start + 20), "v"(4 * (lane ^ 1)), "s"(buffer)
      : "memory");
  for (const u32 n : {lane, kLanes + lane}) data->lds[n] = lds[n];
#endif
}

int main() {
  Data* const data = shared<Data>();
  std::generate_n(data->in, 2 * kLanes, std::mt19937(1));
  load<<<1, kLanes>>>(data);
  finish();

  Score score;
  const auto word = [=](u32 n) { return n < kInside ? data->in[n] : 0; };
  for (u32 n = 0; n < 4; ++n) score.compare("scalar", n, data->scalars[n], word(kInside - 3 + n));
  for (u32 n = 0; n < 2 * kLanes; ++n) {
    const u32 lane = n - (20 + 8) / 4;
    score.compare("LDS", n, data->lds[n], lane < kLanes ? word((lane ^ 1) + 2) : kUntouched);
  }
  return score.report();
}
