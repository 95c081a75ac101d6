"""Lines as other projects' docs and Makefiles have them."""

import os
import re
import shutil
from pathlib import Path

import pytest

from stack.llm import PROMPT, kernels_run
from stack.sdist import unpack
from user import activated, bare, on_virtual

PROGRAMS = Path(__file__).with_name("programs")
RUN = "${B}rocm-vgpu --gfx gfx1100 --"
SQUARE = "square 144"
# $B is the way to the environment's programs, and $R the environment.
LINES = {
    "Werror": (
        "cp square.hip one.cpp; cp square.hip one.cu; echo 'int class;' > plain.c;"
        "${B}hipcc -Werror -c one.cu; ${B}hipcc -Werror -I hip -c plain.c;"
        f"${{B}}hipcc -Wall -Werror one.cpp plain.o -L . -o one; {RUN} ./one",
        SQUARE,
    ),
    "llvm": (
        "$R/llvm/bin/clang++ $($R/bin/hipconfig -C) -x hip -c square.hip;"
        f"$R/llvm/bin/clang++ square.o -lamdhip64; {RUN} ./a.out;"
        "$R/llvm/bin/llvm-objdump --version > /dev/null",
        SQUARE,
    ),
    "genco": (
        "${B}hipcc --genco square.hip -o square.co;"
        "HIP_COMPILE_CXX_AS_HIP=0 ${B}hipcc -D__HIP_PLATFORM_AMD__ module.cpp;"
        f"{RUN} ./a.out square.co",
        SQUARE,
    ),
    "new-driver": (f"${{B}}hipcc --offload-new-driver square.hip; {RUN} ./a.out", SQUARE),
    "lto": (f"${{B}}hipcc -flto square.hip; {RUN} ./a.out", SQUARE),
    "header": (
        "echo 'int f();' > f.h; ${B}amdclang++ -x c++-header f.h -o made;"
        "${B}amdclang f.h -o f.gch; ls f.gch",
        "f.gch",
    ),
    "response-file": (
        "echo '\"-x\" hip -c square.hip' > one; ${B}amdclang++ @one;"
        f"echo 'square.o -o \"a b\"' > two; ${{B}}hipcc @two; {RUN} './a b'",
        SQUARE,
    ),
    "host": ("${B}hipcc -fopenmp host.cpp -lroctx64; ./a.out", "3 threads, 1.5, 1"),
    "symlink": (
        "mkdir -p far/away; ln -s $R/bin/hipcc far/first; ln -s ../first far/away/second;"
        f"far/away/second square.hip; {RUN} ./a.out",
        SQUARE,
    ),
    "hiprtc": (f"${{B}}hipcc rtc.cpp -lhiprtc; env -i $R/bin/{RUN[4:]} ./a.out", "sine 0.5"),
    "version": ("cut -d. -f1,2 $R/.info/version", "7.2"),
    "hipify": (
        f"${{B}}hipify-perl cuda.cu > ported.cpp; ${{B}}hipcc ported.cpp -lhipblas; {RUN} ./a.out",
        "81 of 81 are right",
    ),
    "FindHIP": (
        "ROCM_PATH=$R ${B}cmake -S find_hip -B b -DCMAKE_CXX_COMPILER=$R/bin/amdclang++"
        f" -DCMAKE_MAKE_PROGRAM=$R/bin/make > log; ${{B}}cmake --build b > log; {RUN} b/square",
        SQUARE,
    ),
}


@pytest.fixture(params=["activated", "full-path", "moved"])
def shell(request, dev, tmp_path):
    def run(script, cwd):
        if request.param == "activated":
            return activated(dev, "sh", "-ec", f"B= R=$ROCM_PATH; {script}", cwd=cwd).stdout
        prefix, under = dev, ()
        if request.param == "moved":
            prefix = tmp_path / "moved"
            under = shutil.which("bwrap"), "--dev-bind", "/", "/", "--bind", dev, prefix
            under += "--tmpfs", dev
        variables = {"B": f"{prefix}/bin/", "R": str(prefix), "PATH": os.defpath}
        return bare(*under, "sh", "-ec", script, cwd=cwd, env=variables).stdout

    return run


@pytest.mark.parametrize("name", LINES)
@pytest.mark.full_for("^full-path|^activated-(?!Werror|llvm|version)")
def test_it_works_as_typed_and_says_nothing_else(shell, name, tmp_path):
    script, expected = LINES[name]
    assert shell(script, shutil.copytree(PROGRAMS, tmp_path / "source")) == expected + "\n"


def documented_line(source):
    """Its two commands, for our default target."""
    page = (source / "docs/build.md").read_text()
    configure, build = re.search(
        r"(HIPCXX=.*?)\\\s*&& (cmake --build .*?)$", page, re.S | re.M
    ).groups()
    return configure.replace("gfx1030", "gfx1100"), build


@pytest.fixture
def llama_cpp(tmp_path):
    return unpack("7.2", tmp_path, "vendor/llama.cpp/") / "vendor/llama.cpp"


@pytest.mark.full_for("^full-path")
def test_llama_cpps_line_configures_and_compiles(shell, llama_cpp):
    configure, _ = documented_line(llama_cpp)
    configure = re.sub("(?=hipconfig|cmake )", "${B}", configure)
    tools = "-DCMAKE_MAKE_PROGRAM=$R/bin/make"
    compilers = "export CC=${CC:-$R/bin/amdclang} CXX=${CXX:-$R/bin/amdclang++}"
    objects = "__/ggml-cuda/scale.cu.o __/ggml-cuda/softcap.cu.o"
    make = f"$R/bin/make -C build/ggml/src/ggml-hip {objects}"
    shell(f"{compilers}; {configure} {tools}; {make}", llama_cpp)
    made = [*llama_cpp.glob("build/**/*.cu.o")]
    assert len(made) == 2 and all(b"amdhsa--gfx1100" in file.read_bytes() for file in made)


@pytest.mark.full
def test_llama_cpps_line_gives_a_build_that_computes(dev, llama_cpp, model, tmp_path):
    configure, build = documented_line(llama_cpp)
    build = build.replace("-j 16", f"-j {os.process_cpu_count()}")
    activated(dev, "sh", "-c", f"{configure} && {build}", cwd=llama_cpp, timeout=None)
    command = llama_cpp / "build/bin/llama-completion", "-m", model, "-p", PROMPT, "-no-cnv"
    gpu = on_virtual(dev, "gfx1100", "--trace", tmp_path / "trace")
    assert f"{PROMPT} Paris" in bare(*gpu, *command, "-n", 1, "--temp", 0, "-ngl", 99).stdout
    assert any("mul_mat" in d["kernel"] and d["executed"] for d in kernels_run(tmp_path / "trace"))
