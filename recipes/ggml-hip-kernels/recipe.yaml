package:
  name: ggml-hip-${{ gfx_target }}
  version: ${{ ggml_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
  - path: ../shared/compile.sh
  - path: ../shared/configure.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      GGML_CMAKE_ARGS: ${{ ggml_cmake_args }}
      GGML_KERNEL_FLAGS: ${{ ggml_kernel_flags }}
      SOURCE_ID: ${{ llama_cpp_python_sha256 }}
      GFX_TARGET: ${{ gfx_target }}
      GFX_MACHINE: ${{ gfx_machine | default("unused") }}
      GGML_FROM: ${{ ggml_from }}
      SAME_CODE: ${{ ggml_same_code | default(gfx_target) }}
    file: build.sh

requirements:
  build:
    - if: ggml_from == "source"
      then:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - ccache
        - cmake
        - ninja
        - hipcc
      else: rocm-device-libs
    - repack
  host:
    - ggml-hip
    - if: ggml_from == "source"
      then: hip-devel
      else: ggml-hip-${{ ggml_from }}
  run:
    # ggml hands some matmuls to rocBLAS.
    - rocblas-tensile-${{ gfx_target }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("ggml-hip-" ~ gfx_target, exact=True) }}
  ignore_run_exports:
    from_package:
      # Its code is copied, and it need not be installed.
      - if: ggml_from != "source"
        then: ggml-hip-${{ ggml_from }}

tests:
  - package_contents:
      files:
        - lib/hip-kernels/${{ gfx_target }}/libggml-hip.pack
  - script:
      - rocm-doctor linkage
      # A skip exits with 77, and so fails too. comgr's cache could hide damaged code.
      - AMD_COMGR_CACHE=0 rocm-vgpu --gfx ${{ gfx_target }} -- rocm-doctor matmul
    requirements:
      run:
        - rocm-vgpu

about:
  homepage: https://github.com/ggml-org/ggml
  summary: The kernel pack of ggml's HIP backend for ${{ gfx_target }}
  license: MIT AND NCSA AND SunPro
  license_file: licenses/

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 22
