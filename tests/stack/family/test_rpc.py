"""A model spreads over RPC servers, each of which stands for a machine with its own GPU."""

import csv
import re
from contextlib import ExitStack

import psutil
import pytest

from stack.llm import kernels_run
from stack.servers import post, server
from stack.tokens import PROMPT
from user import bare, on_virtual

# ggml's tests have no option for a server, but load a backend that a variable names.
ADAPTER = """
void *ggml_backend_reg_by_name(const char *), *ggml_backend_reg_get_proc_address(void *, char *);
void *ggml_backend_init(void) {
    void *rpc = ggml_backend_reg_by_name("RPC");
    void *(*add)(char *) = ggml_backend_reg_get_proc_address(rpc, "ggml_backend_rpc_add_server");
    return add("ADDRESS");
}
"""


def rpc_server(log, *command):
    return server(log, *command, ready=None, host=())


def test_a_model_split_over_two_servers_gives_the_cpus_tokens(stack, model, tmp_path):
    def complete(*options, **variables):
        command = stack / "bin/llama-completion", "-m", model, "-p", PROMPT, "-n", 4, "-c", 256
        command += "-no-cnv", "--temp", 0, "--no-warmup", *options
        client = on_virtual(stack, "gfx1100", "--fault=no-gpu")
        output = bare(*client, *command, env=variables).stdout
        assert "Fix" not in output
        return output[output.index(PROMPT) :].splitlines()[0]

    traces = [tmp_path / name for name in ("first", "second")]
    with ExitStack() as servers:
        addresses = []
        for trace in traces:
            command = *on_virtual(stack, "gfx1100", "--trace", trace), stack / "bin/rpc-server"
            addresses.append(servers.enter_context(rpc_server(trace.with_suffix(".log"), *command)))
        spread = complete("--rpc", ",".join(addresses), "-ngl", 99, ROCM_STACK_REQUIRE_GPU="1")
    assert spread == complete("--device", "none") == f"{PROMPT} g h i j"
    counts = [sum("mul_mat" in kernel["kernel"] for kernel in kernels_run(t)) for t in traces]
    assert min(counts) > max(counts) / 2 > 0


@pytest.fixture
def remote(stack, tmp_path):
    """The address of a server whose GPU executes nothing."""
    command = *on_virtual(stack, "gfx1100", "--no-execute"), stack / "bin/rpc-server"
    with rpc_server(tmp_path / "remote.log", *command) as address:
        yield address


def test_llama_server_works_with_its_defaults(stack, model, remote, tmp_path):
    command = stack / "bin/llama-server", "-m", model, "--rpc", remote
    with server(tmp_path / "log", *command, env={"ROCM_STACK_REQUIRE_GPU": "1"}) as address:
        assert post(address, "/tokenize", json={"content": PROMPT})["tokens"]


def test_attention_that_a_server_lacks_runs_on_the_cpu_with_a_warning(stack, model, remote):
    command = stack / "bin/llama-completion", "-m", model, "-p", PROMPT, "-n", 1, "-no-cnv"
    output = bare(*command, "-ctv", "iq4_nl", "--rpc", remote).stdout
    assert f"warning: {remote} has no flash attention for this cache" in output


def test_a_servers_gpu_supports_exactly_what_a_local_one_does(stack, remote, compile_c, tmp_path):
    adapter = compile_c(tmp_path / "remote.so", ADAPTER.replace("ADDRESS", remote))

    def supported(device, *under, **variables):
        command = stack / "bin/test-backend-ops", "support", "-b", device, "--output", "csv"
        lines = bare(*under, *command, env=variables).stdout.splitlines()
        rows = csv.reader(line for line in lines if line.startswith(f'"{device}'))
        return {(row[1], row[2]): row[4] for row in rows}

    local = supported("ROCm0", *on_virtual(stack, "gfx1100", "--no-execute"))
    assert len(local) > 10_000 and {*local.values()} == {"0", "1"}
    there = supported("RPC0", GGML_BACKEND_PATH=adapter)
    # These have an empty result, for which no kernel is needed.
    empty = {case for case in local if case[0] == "IM2COL_3D" and re.search("IC=3.*v=1", case[1])}
    assert {case for case in local if there[case] != local[case]} <= empty


def test_a_server_listens_on_the_loopback_address_and_warns_if_it_has_no_gpu(stack, tmp_path):
    log = tmp_path / "log"
    with rpc_server(log, *on_virtual(stack, "gfx1031"), stack / "bin/ggml-rpc-server") as address:
        port = int(address.rpartition(":")[2])
        listening = (each for each in psutil.net_connections() if each.status == "LISTEN")
        assert [each.laddr.ip for each in listening if each.laddr.port == port] == ["127.0.0.1"]
    assert "warning: No GPU is usable, so this program runs on the CPU." in log.read_text()


def test_a_server_fails_if_a_gpu_is_required(stack):
    command = *on_virtual(stack, "gfx1031"), stack / "bin/rpc-server"
    result = bare(*command, env={"ROCM_STACK_REQUIRE_GPU": "1"}, check=False, timeout=120)
    assert result.returncode == 1 and "Fix: conda install rocm-gfx1031" in result.stdout


def test_the_rpc_backend_alone_is_no_gpu(stack):
    program = "import llama_cpp as c; print(c.llama_supports_rpc(), c.llama_supports_gpu_offload())"
    under = on_virtual(stack, "gfx1100", "--fault=no-gpu")
    assert bare(*under, stack / "bin/python", "-c", program).stdout.endswith("True False\n")
