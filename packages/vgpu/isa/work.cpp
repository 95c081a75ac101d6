#include "isa/work.h"

namespace vgpu::isa {

unsigned vector_multiply_adds(const std::string& name) {
  const auto starts = [&](const char* text) { return name.rfind(text, 0) == 0; };
  if (starts("v_dot")) return name[5] - '0';
  const bool is_real = name.find("_f", 2) != std::string::npos || starts("v_mad_mix");
  if (starts("v_fma") || (is_real && (starts("v_mad") || starts("v_mac")))) return 1;
  return starts("v_pk_fma") ? 2 : 0;
}

}  // namespace vgpu::isa
