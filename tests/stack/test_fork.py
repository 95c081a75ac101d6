"""A Python process that forks after it has loaded a model."""

import re
import shutil

import pytest

from stack.llm import tracing
from user import bare

START = """
import multiprocessing, os, sys, threading, time
from llama_cpp import Llama

def load():
    return Llama(sys.argv[1], n_gpu_layers=-1, n_threads=2, n_threads_batch=2, verbose=False)

def count(text):
    return len(Llama(sys.argv[1], vocab_only=True, verbose=False).tokenize(text))

def in_child(function, method="fork"):
    child = multiprocessing.get_context(method).Process(target=function)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode
"""
AFTER_USE = """
def use():
    (llm or load())("The capital of France is", max_tokens=2)

def close():
    llm.close()

llm = None
if __name__ == "__main__":
    llm = load()
    use()
    print("CHILD", in_child(globals()[sys.argv[3]], sys.argv[2]))
    llm.reset()
    use()
    print("PARENT goes on")
"""
TOKENIZERS = """
count(b"parent")
with multiprocessing.get_context("fork").Pool(1) as pool:
    print("COUNTS", pool.map_async(count, [b"a b", b"c d e"]).get(60))
"""
# Unlike a worker of multiprocessing, it runs Python's finalizers and the libraries' destructors.
NORMAL_EXIT = """
work()
if not (child := os.fork()):
    sys.exit(7)
print("CHILD", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
work()
print("PARENT goes on")
"""
WITH_A_MODEL = """
llm = load()
work = lambda: llm("The capital of France is", max_tokens=2)
"""
# Like ggml, it uses hipStreamPerThread, which is 2.
WITH_HIP_ALONE = """
import ctypes, glob
hip = ctypes.CDLL(min(glob.glob(f"{glob.escape(sys.prefix)}/lib/libamdhip64.so.?")))
memory, stream = ctypes.c_void_p(), ctypes.c_void_p(2)
assert hip.hipMalloc(ctypes.byref(memory), 4) == 0
def work():
    assert hip.hipMemsetAsync(memory, 0, 4, stream) == hip.hipStreamSynchronize(stream) == 0
"""
DURING_A_LOAD = """
thread = threading.Thread(target=Llama, args=sys.argv[1:2], kwargs={"n_gpu_layers": -1})
thread.start()
while not eval(sys.argv[2]):
    assert thread.is_alive()
    time.sleep(0.001)
status = in_child(eval(sys.argv[3]))
thread.join()
print("CHILD", status)
"""
GPU, CPU = "gfx1100", "gfx1100 no-gpu"


@pytest.fixture
def python(stack, model, trace, tmp_path):
    def start(machine, program, *arguments, prefix=stack):
        (tmp_path / "program.py").write_text(START + program)
        command = prefix / "bin/python", tmp_path / "program.py", model, *arguments
        return bare(*tracing(prefix, machine, trace), *command, timeout=120).stdout

    return start


@pytest.mark.parametrize(("machine", "function"), [(GPU, "use"), (GPU, "load"), (CPU, "use")])
def test_the_childs_exception_says_to_use_spawn(python, machine, function):
    output = python(machine, AFTER_USE, "fork", function)
    assert "RuntimeError: This process was forked" in output
    assert 'multiprocessing.get_context("spawn")' in output
    assert "CHILD 1\nPARENT goes on" in output


@pytest.mark.parametrize(("method", "function"), [("fork", "close"), ("spawn", "use")])
def test_a_forked_child_may_close_the_model_and_a_spawned_one_use_its_own(python, method, function):
    assert "CHILD 0\nPARENT goes on" in python(GPU, AFTER_USE, method, function)


@pytest.mark.parametrize("machine", [GPU, CPU])
def test_a_forked_worker_tokenizes(python, machine):
    assert "COUNTS [2, 3]" in python(machine, TOKENIZERS)


def test_with_no_gpu_a_child_exits_normally(python):
    assert "CHILD 7\nPARENT goes on" in python(CPU, WITH_A_MODEL + NORMAL_EXIT)


def test_with_a_gpu_a_childs_normal_exit_ends_as_with_hip_alone(python):
    # HIP 7.2 crashes there, as it destroys the thread's stream.
    ending = re.search("CHILD .*\nPARENT goes on", python(GPU, WITH_HIP_ALONE + NORMAL_EXIT))
    assert ending[0] in python(GPU, WITH_A_MODEL + NORMAL_EXIT)


def test_a_child_forked_while_another_thread_starts_hip_tokenizes(python):
    starting = "'libamdhip64' in open('/proc/self/maps').read()"
    assert "CHILD 0" in python(GPU, DURING_A_LOAD, starting, "lambda: count(b'a b')")


def test_a_child_forked_while_another_thread_asks_the_doctor_loads_a_model(
    python, scratch_stack, tmp_path
):
    # The first doctor is held up until the child has started its own.
    doctor, first, second = scratch_stack / "bin/rocm-doctor", tmp_path / "1", tmp_path / "2"
    real = shutil.move(doctor, doctor.with_name("real-doctor"))
    doctor.write_text(f"""#!/bin/sh
        mkdir {first} || mkdir {second}
        for _ in $(seq 700); do [ -d {second} ] || sleep 0.1; done
        exec {real} "$@"
    """)
    doctor.chmod(0o755)
    output = python(CPU, DURING_A_LOAD, f"os.path.exists('{first}')", "load", prefix=scratch_stack)
    assert "CHILD 0" in output
    assert output.count("no AMD GPU") == 2
