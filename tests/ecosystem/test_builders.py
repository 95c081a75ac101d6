"""The real packages, from each builder."""

import json
import shutil

import pytest
from rattler import MatchSpec, PathsJson
from rattler.package_streaming import extract

from rocm_stack.channel.repodata import records
from user import LAUNCHER, bare, micromamba_create, on_virtual, run

pytestmark = pytest.mark.full


def specs(texts):
    """Without those that another makes needless, which only conda-build leaves out."""

    def strength(spec):
        return 2 if spec.build and "*" not in spec.build else int(str(spec) != spec.name.normalized)

    parsed = [MatchSpec(text) for text in texts or []]
    strongest = {spec.name.normalized: strength(spec) for spec in sorted(parsed, key=strength)}
    return {str(spec) for spec in parsed if strength(spec) == strongest[spec.name.normalized]}


def description(channel, name, scratch):
    ((entry, record),) = (item for item in records(channel).items() if item[1]["name"] == name)
    extract(channel / entry, scratch)
    exports = json.loads((scratch / "info/run_exports.json").read_text())
    return {
        "name": entry,
        "files": {str(p.relative_path) for p in PathsJson.from_package_directory(scratch).paths},
        "licences": {f.name for f in scratch.glob("info/licenses/**/*") if f.is_file()},
        "depends": specs(record["depends"]),
        "constrains": specs(record.get("constrains")),
        "run_exports": {kind: specs(texts) for kind, texts in exports.items()},
        "builder": json.loads((scratch / "info/about.json").read_text())["extra"]["builder"],
    }


FOUR = "hipblas", "rocblas-tensile-gfx1100", "rocm-doctor", "llama-cpp-python"


@pytest.mark.parametrize(
    ("builder", "names"),
    [("conda-build", FOUR), ("boa", FOUR), ("conda-build", ["ggml-hip"])],
    ids=["conda-build", "boa", "ggml-hip"],
)
def test_it_makes_the_same_packages_and_they_pass_the_self_test(channel, builder, names, tmp_path):
    other = shutil.copytree(channel, tmp_path / "channel")
    run(LAUNCHER, "build", "--builder", builder, "--channel", other, *names, timeout=None)
    for name in names:
        expected = description(channel, name, tmp_path / name) | {"builder": builder}
        made = description(other, name, tmp_path / f"other-{name}")
        # conda-build puts what hipcc exports into the host, and takes those packages' exports too.
        extra = made["depends"] - expected["depends"] if name == "ggml-hip" else set()
        assert {spec.split()[0] for spec in extra} <= {"hip-runtime-amd", "rocm-version"}
        assert made == expected | {"depends": expected["depends"] | extra}

    prefix = tmp_path / "env"
    micromamba_create(prefix, other, "llama-cpp-python", "rocm-gfx1100", "rocm-vgpu")
    for file in prefix.glob("conda-meta/*.json"):
        if (installed := json.loads(file.read_text()))["name"] in names:
            assert installed["sha256"] not in {r["sha256"] for r in records(channel).values()}
    bare(*on_virtual(prefix, "gfx1100"), prefix / "bin/rocm-doctor")
    bare(prefix / "bin/python", "-c", "import llama_cpp")
    shutil.rmtree(tmp_path)
