"""The real HIP runtime on virtual GPUs."""

import signal

import pytest

TARGETS = ["gfx1100", "gfx1030", "gfx1036", "gfx900", "gfx906", "gfx942", "gfx1201"]
FEATURES = {"gfx900": ":xnack-", "gfx906": ":sramecc+:xnack-", "gfx942": ":sramecc+:xnack-"}
LOSING_A_GPU = ["no-render-node", "not-granted", "no-node", "unreadable-node"]


@pytest.fixture(scope="module")
def program(compile_hip):
    return compile_hip("runtime", [*TARGETS, "gfx90a:xnack-", "gfx90a:xnack+"])


@pytest.mark.parametrize("order", [TARGETS, ["gfx1036", "gfx1100", "gfx1100"]])
def test_each_gpu_runs_its_own_code(vgpu, program, order):
    run = vgpu(f"--gfx {','.join(order)}", program, "each-gpu")
    assert run.out.splitlines() == [
        f"Virtual {gfx}, {gfx}{FEATURES.get(gfx, '')}, 1999" for gfx in order
    ], run.err
    assert [
        (line["format"], line["device"], line["device_gfx"], line["code_gfx"], line["executed"])
        for line in run.trace
        if line["kernel"] == "saxpy"
    ] == [(1, index, gfx, gfx, True) for index, gfx in enumerate(order)]


@pytest.mark.parametrize(
    ("gpus", "variables", "xnack"),
    [
        ("gfx90a", {}, "xnack-"),
        ("gfx90a", {"HSA_XNACK": "0"}, "xnack-"),
        ("gfx90a", {"HSA_XNACK": "1"}, "xnack+"),
        ("gfx90a,gfx1100", {"HSA_XNACK": "1"}, "xnack-"),
    ],
)
def test_xnack_is_on_if_asked_for_and_every_gpu_has_it(vgpu, program, gpus, variables, xnack):
    run = vgpu(f"--gfx {gpus}", program, "each-gpu", **variables)
    assert run.out.startswith(f"Virtual gfx90a, gfx90a:sramecc+:{xnack}, 1999\n"), run.err
    assert next(line for line in run.trace if line["kernel"] == "saxpy")["code_features"] == xnack


def test_code_for_the_other_xnack_mode_stops_the_run(vgpu, program):
    run = vgpu("--gfx gfx90a --no-execute", program, "late-xnack")
    assert run.code == 70, run.out
    assert run.trace[-1]["error"].endswith("xnack-, and XNACK is on")


def test_code_for_the_other_sramecc_mode_stops_the_run(vgpu, program):
    # The runtime believes the node, and the driver knows better.
    node = '"${LD_PRELOAD%/*}"/sys/class/kfd/kfd/topology/nodes/1/properties'
    script = f'sed -i "s/^capability .*/capability 8192/" {node} && "$0" each-gpu'
    run = vgpu("--gfx gfx906 --no-execute", "sh", "-c", script, program)
    assert run.code == 70, run.err
    assert run.trace[-1]["error"] == "it is code for gfx906:sramecc-:xnack-, and SRAMECC is on"


@pytest.mark.parametrize(("gfx", "word"), [("gfx900", "33332222"), ("gfx906", "33330000")])
def test_half_load_zeroes_the_other_half_only_with_sramecc(vgpu, program, gfx, word):
    assert vgpu(f"--gfx {gfx}", program, "half-load").out == f"{word}\n"


def test_no_execute_traces_a_kernel_and_leaves_its_output_alone(vgpu, program):
    run = vgpu("--gfx gfx1100 --no-execute", program, "each-gpu")
    assert run.out == "Virtual gfx1100, gfx1100, 1\n"
    assert "saxpy" in [line["kernel"] for line in run.trace]
    assert not any(line["executed"] for line in run.trace)


@pytest.mark.parametrize(
    "options", ["gfx1100", "gfx1030", "gfx942", "gfx1201", "gfx1100 --no-execute"]
)
def test_copies_and_fills_are_right(vgpu, program, options):
    run = vgpu(f"--gfx {options}", program, "copies")
    assert run.code == 0, run.out + run.err


@pytest.mark.parametrize("case", ["graph", "swap"])
def test_case_gives_the_right_result(vgpu, program, case):
    run = vgpu("--gfx gfx1100", program, case)
    assert run.code == 0, run.out + run.err


@pytest.mark.parametrize("gfx", ["gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"])
def test_rocr_copies_and_fills(vgpu, program, gfx):
    run = vgpu(f"--gfx {gfx}", program, "rocr-kernels")
    assert run.code == 0, run.out + run.err


def test_processes_share_one_trace(vgpu, program):
    run = vgpu("--gfx gfx1100 --no-execute", "sh", "-c", '"$0" graph & "$0" graph; wait', program)
    launches = [line["pid"] for line in run.trace if line["kernel"] == "saxpy"]
    assert [launches.count(pid) for pid in set(launches)] == [20_000, 20_000]


@pytest.mark.parametrize("mode", ["", "--no-execute"])
def test_code_for_another_target_stops_the_run(vgpu, program, mode):
    run = vgpu(f"--gfx gfx1100 {mode}", program, "each-gpu", HSA_OVERRIDE_GFX_VERSION="10.3.0")
    assert run.code == 70
    assert "GPU 0 (gfx1100) cannot run the kernel" in run.err
    assert run.trace[-1]["code_gfx"] == "gfx1030"
    assert run.trace[-1]["error"] == "it is code for gfx1030"


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("unimplemented", ["kernel unimplemented", "unknown instruction", "s_ttracedata"]),
        ("null-pointer", ["kernel saxpy", "outside every allocation", "global_load_b32"]),
        ("overrun", ["kernel saxpy", "outside every allocation", "global_load_b32"]),
        ("endless", ["kernel endless", "not ended after 1000000 instructions", "is at: `"]),
        ("stuck", ["kernel stuck", "not ended after 1000000 instructions", "is at: `s_"]),
    ],
)
def test_stop_names_the_kernel_and_instruction_even_with_stderr_silenced(
    vgpu, program, case, words
):
    for redirection in ("", "2>/dev/null"):
        options = "--gfx gfx1100 --max-instructions 1000000"
        run = vgpu(options, "sh", "-c", f'"$0" {case} {redirection}', program)
        assert run.code == 70
        assert [run.err.count(word) for word in words] == [1, 1, 1]


@pytest.mark.full
def test_an_endless_kernel_is_stopped_with_no_option(vgpu, program):
    run = vgpu("--gfx gfx1100", program, "endless")
    assert run.code == 70 and "kernel endless" in run.err


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("", "hipSuccess"),
        ("--fault memory-full", "hipErrorOutOfMemory"),
        ("--fault container --fault no-cwsr", "hipSuccess"),
        *(
            (f"--fault {fault}", "hipErrorNoDevice")
            for fault in ("no-access", "no-kfd", "wsl", "no-driver", "no-gpu", *LOSING_A_GPU)
        ),
    ],
)
def test_faults_reach_hip(vgpu, program, fault, status):
    assert vgpu(f"--gfx gfx1100 {fault}", program, "allocate").out == f"{status}\n"


def test_hang_never_completes_the_first_dispatch(vgpu, program, tmp_path):
    script = """
        "$0" each-gpu &
        while [ ! -s "$1" ] && kill -0 $!; do sleep 0.1; done
        sleep 1
        kill $! && echo still waiting
    """
    run = vgpu("--gfx gfx1100 --fault hang", "sh", "-c", script, program, tmp_path / "trace.jsonl")
    assert run.out == "still waiting\n"
    assert [line["executed"] for line in run.trace] == [False]


@pytest.mark.parametrize("fault", [*LOSING_A_GPU, "no-driver"])
def test_hip_carries_on_with_the_gpu_that_has_no_fault(vgpu, program, fault):
    run = vgpu(f"--gfx gfx1030,gfx1100 --fault {fault}=0", program, "each-gpu")
    assert run.out == "Virtual gfx1100, gfx1100, 1999\n", run.err
    assert {line["device"] for line in run.trace} == {1}


@pytest.mark.parametrize("fault", ["render-denied", "partial-node"])
def test_hip_loses_every_gpu_to_the_fault_of_one(vgpu, program, fault):
    run = vgpu(f"--gfx gfx1100,gfx1100 --fault {fault}=1", program, "allocate")
    assert run.out == "hipErrorNoDevice\n", run.err


def test_hip_knows_an_old_kernels_chip_by_its_pci_id(vgpu, program):
    run = vgpu("--gfx gfx1030 --fault old-kernel", program, "each-gpu")
    assert run.out == "Virtual gfx1030, gfx1030, 1999\n", run.err


def test_hip_uses_twelve_gpus(vgpu, program):
    run = vgpu(f"--gfx {'gfx1100,' * 11}gfx1030", program, "each-gpu")
    assert run.out == "Virtual gfx1100, gfx1100, 1999\n" * 11 + "Virtual gfx1030, gfx1030, 1999\n"


def test_wrong_result_spoils_one_value_on_its_gpu(vgpu, program):
    run = vgpu("--gfx gfx1100,gfx1100 --fault wrong-result=1", program, "count-wrong")
    assert run.out.split() == ["0", "1"], run.err


def test_crash_is_a_segfault_at_the_first_dispatch_on_its_gpu(vgpu, program):
    script = 'ulimit -c 0; exec "$0" count-wrong'
    run = vgpu("--gfx gfx1100,gfx1100 --fault crash=1", "sh", "-c", script, program)
    assert (run.code, run.out) == (128 + signal.SIGSEGV, "0\n")


@pytest.mark.parametrize("case", ["peer-copies", "enabled-peer-copies"])
@pytest.mark.parametrize(
    ("options", "direct"),
    [
        ("--gfx gfx1100,gfx1100", "right"),
        ("--gfx gfx1100,gfx1100 --fault peer-copy=1", "wrong"),
        ("--gfx gfx1100,gfx1100 --no-execute --fault peer-copy", "wrong"),
        ("--gfx gfx1100,gfx1100,gfx1030 --no-execute --fault peer-copy=1", "right"),
    ],
)
def test_peer_copy_corrupts_only_direct_copies_with_its_gpu(vgpu, program, case, options, direct):
    run = vgpu(options, program, case)
    ways = "hipMemcpyPeer", "hipMemcpyPeerAsync", "hipMemcpyAsync"
    # Two sizes, in both directions.
    assert run.out.splitlines() == 4 * [*(f"{way} {direct}" for way in ways), "host right"], run.err
