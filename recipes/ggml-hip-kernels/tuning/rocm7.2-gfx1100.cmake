# Flags for single files, without which clang 22 spills registers in some of their kernels.
# Each one makes other files worse. `rocm-stack bench spills` names the kernels that spill.

set(track_pressure "-mllvm -amdgpu-use-amdgpu-trackers")
set(schedule_bottom_up "-mllvm -misched-prera-direction=bottomup")
set(no_hoisting "-mllvm -disable-machine-licm")
set(whole_registers "-Xclang -target-feature -Xclang -real-true16")
set(default_unrolling "-mllvm --amdgpu-unroll-threshold-local=1000")
set(no_unrolling -fno-unroll-loops)

function(tune name)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/../ggml-cuda/template-instances/${name}.cu)
    list(JOIN ARGN " " flags)
    set_source_files_properties(${file} PROPERTIES COMPILE_FLAGS "${flags}")
endfunction()

tune(mmq-instance-q4_0 ${default_unrolling})
tune(mmq-instance-q4_k ${track_pressure})
tune(mmq-instance-q5_1 ${track_pressure})
tune(mmq-instance-nvfp4 ${track_pressure} ${no_unrolling})
tune(fattn-tile-instance-dkq64-dv64 ${whole_registers} ${no_hoisting})
tune(fattn-tile-instance-dkq80-dv80 ${whole_registers} ${track_pressure} ${no_unrolling})
tune(fattn-tile-instance-dkq96-dv96 ${whole_registers} ${track_pressure} ${no_unrolling})
tune(fattn-tile-instance-dkq112-dv112 ${whole_registers} ${track_pressure} ${no_unrolling})
tune(fattn-tile-instance-dkq128-dv128 ${whole_registers} ${track_pressure} ${schedule_bottom_up})
tune(fattn-tile-instance-dkq320-dv256 ${track_pressure} ${schedule_bottom_up})
