"""What ties the other tests to reality: the built packages, and all of conda-forge."""

import shutil

import pytest

from rocm_stack.build import index_records, recipes
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.channel.repodata import records
from solver.clients import User
from solver.expected import assert_stack
from user import bare


def test_the_other_tests_records_equal_those_of_the_built_packages(channel, matrix, variants):
    hollow = matrix[variants.default_rocm]
    built = {record["name"]: record for record in records(channel).values()}
    assert {name for name in hollow if "gfx" not in name or variants.default_gfx in name} == {
        *built
    }
    # That one takes in the targets of its channel.
    for name in built.keys() - {"rocm-all-targets"}:
        record = hollow[name]
        for field in ("version", "build", "build_number", "subdir", "noarch"):
            assert record.get(field) == built[name].get(field), (name, field)
        for field in ("depends", "constrains"):
            real = set(built[name].get(field) or [])
            # conda-forge's run_exports add only its own names.
            exported = {s for s in real - set(record[field]) if recipes.name_of(s) not in hollow}
            assert set(record[field]) == real - exported, (name, field)


def test_the_benchmarks_records_equal_the_builders(rendered, matrix):
    def unordered(record):
        return record | {field: {*record[field]} for field in ("depends", "constrains")}

    for rocm, packages in rendered.items():
        for name, record in index_records.records(packages, rocm).items():
            assert unordered(record) == unordered(matrix[rocm][name])


@pytest.fixture
def real_user(client, programs, channel, tmp_path):
    (tmp_path / "channel").symlink_to(channel)
    yield User(client, programs[client], tmp_path, conda_forge())
    shutil.rmtree(tmp_path)


@pytest.mark.full_for("^(conda|mamba)$")
def test_the_example_file_gives_working_bindings(real_user, variants):
    real_user.use_example("pixi.toml" if real_user.client == "pixi" else "gfx1100.yml")
    assert_stack(real_user, ["gfx1100"], variants.default_rocm)
    assert (real_user.prefix / "lib/hip-kernels/gfx1100/libggml-hip.pack").is_file()
    bare(real_user.prefix / "bin/python", "-c", "import llama_cpp")
