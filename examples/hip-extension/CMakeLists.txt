cmake_minimum_required(VERSION 3.21)
project(hip_example LANGUAGES CXX HIP)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(hipblas REQUIRED)

python_add_library(hip_example MODULE WITH_SOABI module.cpp kernels.hip)
target_compile_options(hip_example PRIVATE -Wall -Wextra -Werror)
set_target_properties(hip_example PROPERTIES CXX_STANDARD 17 HIP_STANDARD 17)
# A module may link with symbols missing, and then fails at import. So name every library it calls.
target_link_libraries(hip_example PRIVATE roc::hipblas)
install(TARGETS hip_example DESTINATION .)
