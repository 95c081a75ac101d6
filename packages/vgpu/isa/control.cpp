// Program flow: branches, barriers, modes, and the hints that only matter to a pipeline.

#include "driver/clock.h"
#include "isa/wave.h"

namespace vgpu::isa {
namespace {

template <class F>
Operation branch(F taken) {
  return {[=](Wave& wave, const Instruction& instruction) {
            if (taken(wave)) wave.pc += 4 * i64{instruction.immediate};
          },
          kOpaque};
}

Operation enter(Wave::State state) {
  return {[=](Wave& wave, const Instruction&) { wave.state = state; }, kOpaque};
}

// gfx12 splits the barrier in two. Holding a wave until all the others wait too, and not only
// until they have signalled, is one of the orders that a chip may take.
Operation half_barrier(Wave::State state) {
  return {[=](Wave& wave, const Instruction& i) {
    if (wave.read_scalar<i16>(i[0]) != -1)
      throw Fault("only the workgroup's barrier is implemented");
    wave.state = state;
  }};
}

void set_register(Wave& wave, const Instruction& i) {
  constexpr unsigned kModeRegister = 1, kRoundingBits = 0x0f, kLastBit = 7;
  constexpr unsigned kFlatScratchLow = 20, kFlatScratchHigh = 21;
  const unsigned offset = i.immediate >> 6 & 31, width = (i.immediate >> 11 & 31) + 1;
  if (const unsigned id = i.immediate & 63; id == kFlatScratchLow || id == kFlatScratchHigh) {
    // gfx10 passes on the base that it was given.
    if (wave.read_scalar<u32>(i[1])) throw Fault("scratch memory cannot be moved");
    return;
  }
  if ((i.immediate & 63) != kModeRegister || offset + width - 1 > kLastBit)
    throw Fault("only the rounding and denormal modes can be set");
  const unsigned changed = ((1u << width) - 1) << offset;
  const unsigned old = wave.denormals32 << 4 | wave.denormals64 << 6;
  const unsigned mode = (old & ~changed) | (wave.read_scalar<u32>(i[1]) << offset & changed);
  if (mode & kRoundingBits) throw Fault("only rounding to nearest is implemented");
  wave.denormals32 = mode >> 4 & 3;
  wave.denormals64 = mode >> 6 & 3;
}

bool mentions(const Instruction& i, const char* name) {
  return i.text.find(name) != std::string::npos;
}

// The shader's clock, which here is as fast as the constant one.
void get_register(Wave& wave, const Instruction& i) {
  if (!mentions(i, "HW_REG_SHADER_CYCLES")) throw Fault("only the clock can be read");
  const unsigned offset = i.immediate >> 6 & 31, width = (i.immediate >> 11 & 31) + 1;
  const u32 value = gpu_ticks() >> (mentions(i, "CYCLES_HI") ? 32 : 0);
  wave.write_scalar<u32>(i[0], value >> offset & ((u64{1} << width) - 1));
}

void ask_for_time(Wave& wave, const Instruction& i) {
  if (!mentions(i, "MSG_RTN_GET_REALTIME")) throw Fault("this message is not implemented");
  wave.write_scalar<u64>(i[0], gpu_ticks());
}

// An interrupt wakes the host thread that serves printf, assert and malloc.
void send_message(Wave& wave, const Instruction& i) {
  if (mentions(i, "MSG_INTERRUPT"))
    wave.events.interrupt(wave.sgprs[kM0], wave.architecture.generation < 9 ? 8 : 23);
  else if (!mentions(i, "MSG_DEALLOC_VGPRS"))
    throw Fault("this message is not implemented");
}

}  // namespace

void add_control(Table& t) {
  // Each instruction completes before the next begins, and there are no caches.
  for (const char* hint : {"s_nop",
                           "s_waitcnt",
                           "s_waitcnt_vscnt",
                           "s_waitcnt_vmcnt",
                           "s_waitcnt_lgkmcnt",
                           "s_waitcnt_expcnt",
                           "s_waitcnt_depctr",
                           "s_delay_alu",
                           "s_clause",
                           "s_setprio",
                           "s_set_inst_prefetch_distance",
                           "s_dcache_inv",
                           "s_gl1_inv",
                           "buffer_gl0_inv",
                           "buffer_gl1_inv",
                           "buffer_wbinvl1",
                           "buffer_wbinvl1_vol",
                           "buffer_invl2",
                           "buffer_wbl2",
                           "buffer_inv",
                           "global_inv",
                           "global_wb",
                           "s_wait_alu",
                           "s_wait_kmcnt",
                           "s_wait_dscnt",
                           "s_wait_loadcnt",
                           "s_wait_storecnt",
                           "s_wait_loadcnt_dscnt",
                           "s_wait_storecnt_dscnt",
                           "s_wait_samplecnt",
                           "s_wait_bvhcnt",
                           "s_wait_expcnt",
                           "s_prefetch_data",
                           "s_prefetch_inst",
                           "v_nop"})
    t[hint] = {nullptr, kOpaque};

  t["s_endpgm"] = enter(Wave::kEnded);
  t["s_barrier"] = enter(Wave::kAtBarrier);
  t["s_barrier_signal"] = half_barrier(Wave::kRunning);
  t["s_barrier_wait"] = half_barrier(Wave::kAtBarrier);
  t["s_setreg_imm32_b32"] = t["s_setreg_b32"] = {set_register};
  t["s_denorm_mode"] = {[](Wave& wave, const Instruction& i) {
                          wave.denormals32 = i.immediate & 3;
                          wave.denormals64 = i.immediate >> 2 & 3;
                        },
                        kOpaque};
  t["s_sleep"] = enter(Wave::kYielded);
  t["s_trap"] = {[](Wave&, const Instruction&) { throw Fault("the kernel trapped"); }, kOpaque};
  t["s_sendmsg"] = {send_message, kOpaque};
  t["s_sendmsg_rtn_b64"] = {ask_for_time};
  t["s_memtime"] = t["s_memrealtime"] = {
      [](Wave& wave, const Instruction& i) { wave.write_scalar<u64>(i[0], gpu_ticks()); }};
  t["s_getreg_b32"] = {get_register};

  t["s_branch"] = branch([](const Wave&) { return true; });
  t["s_cbranch_scc0"] = branch([](const Wave& wave) { return !wave.scc; });
  t["s_cbranch_scc1"] = branch([](const Wave& wave) { return wave.scc; });
  t["s_cbranch_vccz"] = branch([](const Wave& wave) { return wave.mask_at(kVcc) == 0; });
  t["s_cbranch_vccnz"] = branch([](const Wave& wave) { return wave.mask_at(kVcc) != 0; });
  t["s_cbranch_execz"] = branch([](const Wave& wave) { return wave.exec() == 0; });
  t["s_cbranch_execnz"] = branch([](const Wave& wave) { return wave.exec() != 0; });

  t["s_getpc_b64"] = {[](Wave& wave, const Instruction& i) { wave.write_scalar(i[0], wave.pc); }};
  t["s_setpc_b64"] = {
      [](Wave& wave, const Instruction& i) { wave.pc = wave.read_scalar<u64>(i[0]); }};
  t["s_swappc_b64"] = {[](Wave& wave, const Instruction& i) {
    const u64 target = wave.read_scalar<u64>(i[1]);
    wave.write_scalar(i[0], wave.pc);
    wave.pc = target;
  }};
}

}  // namespace vgpu::isa
