// Program flow: branches, barriers, and the hints that only matter to a pipeline.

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

}  // namespace

void add_control(Table& t) {
  // Each instruction completes before the next begins, and there are no caches.
  for (const char* hint :
       {"s_nop", "s_waitcnt", "s_waitcnt_vscnt", "s_waitcnt_vmcnt", "s_waitcnt_lgkmcnt",
        "s_waitcnt_expcnt", "s_waitcnt_depctr", "s_delay_alu", "s_clause", "s_setprio",
        "s_set_inst_prefetch_distance", "s_dcache_inv", "s_gl1_inv", "buffer_gl0_inv",
        "buffer_gl1_inv", "v_nop"})
    t[hint] = enter(Wave::kRunning);

  t["s_endpgm"] = enter(Wave::kEnded);
  t["s_barrier"] = enter(Wave::kAtBarrier);
  t["s_sleep"] = enter(Wave::kYielded);
  t["s_trap"] = {[](Wave&, const Instruction&) { throw Fault("the kernel trapped"); }, kOpaque};
  t["s_sendmsg"] = {[](Wave&, const Instruction& instruction) {
                      if (instruction.text.find("MSG_DEALLOC_VGPRS") == std::string::npos)
                        throw Fault("this message is not implemented");
                    },
                    kOpaque};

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
