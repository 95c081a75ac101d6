# Settings for every recipe.

# Added to each recipe's own build number. Raising it rebuilds everything.
build_number:
  - 0

# Where `rocm-stack install` takes finished builds from, unless it is given --reuse.
published_channel:
  - ""

# What is built when no --rocm or --gfx is given. The choices are in variants/.
rocm_version:
  - "7.2"
gfx_target:
  - gfx1100
# Where a target's code comes from. Its file in variants/gfx/ may name another target here,
# whose code is then relabelled.
rocblas_from:
  - debian
ggml_from:
  - source
# What rocm-all-targets takes in, separated by spaces. `rocm-stack build` sets it from the channel.
included_targets:
  - gfx1100

# More CMake options for ggml and its HIP backend, separated by spaces. They win over ours:
# -DGGML_CUDA_NO_PEER_COPY=OFF brings back direct copies between GPUs.
ggml_cmake_args:
  - ""
# More compiler flags for ggml's GPU kernels. They too win over ours.
ggml_kernel_flags:
  - ""

# GCC 12 is the newest whose libstdc++ is 3.4.30, our floor: another module may
# load the system's copy before ours.
c_compiler:
  - gcc
c_compiler_version:
  - "12"
cxx_compiler:
  - gxx
cxx_compiler_version:
  - "12"

# The glibc floor: Ubuntu 22.04 and RHEL 9.
c_stdlib:
  - sysroot
c_stdlib_version:
  - "2.34"

# The Pythons that compiled modules are built for. CuPy and HIP Python need a wheel for each.
pythons:
  - 3.10 3.11 3.12 3.13 3.14
# For new environments, and for `build` with no --python. A solver would take the newest, which
# conda-forge's packages follow only months later.
python_version:
  - "3.13"
python_min:
  - "3.10"

# `rocm-stack lock` writes what follows from sources.lock.yaml.
llama_cpp_python_version:
  - "0.3.38"
llama_cpp_python_sha256:
  - 0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
llama_cpp_version:
  - "1.0.0"
ggml_version:
  - "1.0.0"
page_packages_sha256:
  - 667320368b31ce73002a39cbadc6dd128d5891c538bce2f6df51052c87af11ad
