cmake_minimum_required(VERSION 3.25)
project(everything CXX HIP)

foreach(name rocblas rocsolver rocsparse rocfft rocrand hipblas hipsolver hipsparse hipfft hiprand
        hipblaslt rocprim hipcub rocthrust rocm_smi)
  find_package(${name} REQUIRED)
endforeach()

add_executable(everything libraries.cpp templates.hip)
target_link_libraries(everything PRIVATE
  roc::rocblas roc::rocsolver roc::rocsparse roc::rocfft roc::rocrand roc::hipblas roc::hipsolver
  roc::hipsparse hip::hipfft hip::hiprand roc::hipblaslt roc::rocprim hip::hipcub roc::rocthrust
  rocm_smi64)
