"""That a peer runs on Debian's libraries, and on none of ours or the compiler's."""

import os
import re

import pytest

from matrix_cases import VARIANTS
from rocm_bench.debian_peer import DebianPeers
from rocm_bench.search_paths import remove_rpath
from rocm_bench.start_up import compile_program
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError
from stack.matrix.debian_oracle import debian_root
from user import run


def test_a_peer_that_would_load_our_library_is_refused(stack, tmp_path):
    debian, program = debian_root(VARIANTS.default_rocm), tmp_path / "peer"
    (rocblas,) = (stack / "lib").glob("librocblas.so.?")
    (source := tmp_path / "peer.c").write_text("int main(void) { return 0; }")
    linking = f"-Wl,--no-as-needed,--allow-shlib-undefined,--disable-new-dtags,-rpath,{stack}/lib"
    run(os.environ.get("CC", "cc"), source, linking, rocblas, "-o", program)
    with pytest.raises(StackError, match=re.escape(f"would load {rocblas}")):
        debian.command_for(program)
    remove_rpath(program)
    run(*debian.command_for(program))


def test_the_program_that_both_sides_run_has_no_search_path(tmp_path):
    assert run("patchelf", "--print-rpath", compile_program(tmp_path)).stdout.strip() == ""


@pytest.mark.full
def test_one_run_can_ask_for_several_sets_of_debians_packages(tmp_path, capsys):
    peers = DebianPeers(VARIANTS, Cache.from_environment(), tmp_path, None)
    hip, hiprtc = (peers.rocm(VARIANTS.default_rocm, key) for key in ("hip_deb", "hiprtc_deb"))
    assert hip.versions != hiprtc.versions
    assert capsys.readouterr().err.count("The indexes came from") == 1
