cmake_minimum_required(VERSION 3.21)
project(cosines LANGUAGES CXX HIP)

find_package(hipblas REQUIRED)

add_executable(cosines cosines.hip)
target_compile_options(cosines PRIVATE -Wall -Wextra -Werror)
target_link_libraries(cosines PRIVATE roc::hipblas)
install(TARGETS cosines)
