# The way from before CMake knew HIP, which PyTorch and others still take.
cmake_minimum_required(VERSION 3.21)
project(find_hip LANGUAGES CXX)
list(APPEND CMAKE_MODULE_PATH $ENV{ROCM_PATH}/lib/cmake/hip)
find_package(HIP MODULE REQUIRED)
# CMake would want its own list, and hipcc has one.
set(CMAKE_HIP_ARCHITECTURES OFF)

configure_file(../square.hip square.cpp COPYONLY)
set(source ${CMAKE_CURRENT_BINARY_DIR}/square.cpp)
set_source_files_properties(${source} PROPERTIES HIP_SOURCE_PROPERTY_FORMAT 1)
hip_add_executable(square ${source})
