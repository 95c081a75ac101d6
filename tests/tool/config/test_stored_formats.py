"""format-1/ holds files as the first release wrote them. They must load for good."""

import shutil
from pathlib import Path

from rocm_stack.config.variants import Variants
from rocm_stack.sources.lock_file import read_lock, render_lock
from user import ROOT

OLD = Path(__file__).with_name("format-1")


def test_an_old_lock_loads_and_loses_nothing():
    lock = read_lock(OLD)
    assert lock.rocm["7.2"].debs["rocblas"].size == 318474840
    old = (OLD / "sources.lock.yaml").read_text()
    assert render_lock(lock).splitlines()[1:] == old.splitlines()[1:]


def test_an_old_table_of_targets_loads(tmp_path):
    shutil.copytree(ROOT / "variants", tmp_path / "variants")
    shutil.copy(ROOT / "conda_build_config.yaml", tmp_path)
    shutil.copy(OLD / "targets.yaml", tmp_path / "variants")
    targets = Variants.load(tmp_path).targets
    assert len(targets) == 27
    assert targets["gfx1031"].origins == {"rocblas_from": "gfx1030", "ggml_from": "gfx1030"}
    assert targets["gfx906"].driver_need["at_least"] == 104
    assert targets["gfx1036"].integrated
