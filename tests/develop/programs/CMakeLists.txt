cmake_minimum_required(VERSION 3.28)
project(programs LANGUAGES C CXX)
# With both, CMake first scans each file for modules.
set(CMAKE_CXX_STANDARD 20)
include(CheckIPOSupported)
check_ipo_supported(LANGUAGES CXX)
enable_language(HIP)
foreach(name hip hipblas rocblas hiprtc)
  find_package(${name} REQUIRED)
endforeach()

add_executable(square square.hip)

# The older way, in which hip::device turns C++ into HIP.
configure_file(square.hip square.cpp COPYONLY)
add_library(square_library STATIC ${CMAKE_CURRENT_BINARY_DIR}/square.cpp)
target_link_libraries(square_library hip::device)
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_executable(square_as_cpp ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(square_as_cpp square_library)

add_executable(blas blas.cpp)
target_link_libraries(blas hip::host roc::hipblas roc::rocblas)
add_executable(rtc rtc.cpp)
target_link_libraries(rtc hip::host hiprtc::hiprtc)

install(TARGETS square square_as_cpp blas rtc)
