cmake_minimum_required(VERSION 3.20)
project(rocm-vgpu LANGUAGES CXX)

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp isa/*.cpp preload/*.cpp)
add_library(rocm-vgpu MODULE ${sources})
set_target_properties(rocm-vgpu PROPERTIES
  CXX_STANDARD 17
  CXX_STANDARD_REQUIRED ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(rocm-vgpu PRIVATE .)
# A multiply and an add must round as the instruction says, not as the host likes.
target_compile_options(rocm-vgpu PRIVATE -Wall -Wextra -Werror -ffp-contract=off)
# Loops over lanes become AVX2 code; the launcher checks the processor. Registers have no type.
target_compile_options(rocm-vgpu PRIVATE
  -march=x86-64-v3 -mtune=skylake -fno-math-errno -fno-trapping-math -fno-strict-aliasing
  -fno-stack-protector -fno-tree-loop-distribute-patterns)
# The library is loaded before everything else, so it must bring no C++ runtime with it.
target_link_options(rocm-vgpu PRIVATE
  -static-libstdc++ -static-libgcc
  LINKER:--exclude-libs,ALL,--version-script=${PROJECT_SOURCE_DIR}/preload/exports.map
  LINKER:--no-undefined,--build-id,-z,relro,-z,now,-z,noexecstack)

set(home libexec/rocm-vgpu)
install(TARGETS rocm-vgpu DESTINATION ${home})
install(FILES targets.json __main__.py DESTINATION ${home})
install(DIRECTORY rocm_vgpu DESTINATION ${home} PATTERN __pycache__ EXCLUDE)
