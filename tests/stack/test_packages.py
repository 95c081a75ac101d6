"""The package files in the channel."""

import re

import pytest
from rattler.package_streaming import extract

from user import micromamba_create


@pytest.fixture(scope="module")
def licenses(channel, tmp_path_factory):
    """Each package's licence files, by name."""
    found = {}
    for file in channel.glob("*/*.conda"):
        folder = tmp_path_factory.mktemp("package")
        extract(file, folder)
        texts = [path for path in (folder / "info/licenses").rglob("*") if path.is_file()]
        found[file.name.rsplit("-", 2)[0]] = {path.name: path.read_text() for path in texts}
    return found


def test_every_package_has_its_licence_texts_in_full(licenses):
    assert len(licenses) > 20
    for package, texts in licenses.items():
        assert any("Copyright" in text for text in texts.values()), package
        for name in re.findall(r"common-licenses/([\w.-]*\w)", "".join(texts.values())):
            assert len(texts[name]) > 5000, package


def test_a_repackaged_package_says_where_it_is_from_and_what_we_changed(licenses):
    notice = licenses["rocm-comgr"]["NOTICE"]
    assert re.search(r"(?s)libamd-comgr3 \d.*apt-get source .*rocm-llvm=\d", notice)
    assert "renamed to libamd_comgr_llvm" in notice
    assert "Apache-2.0" in licenses["rocm-comgr"]
    assert "imports of librocsolver" in licenses["hipblas"]["NOTICE"]
    assert "device code moved" in licenses["rocblas"]["NOTICE"]


@pytest.mark.parametrize("foreign", ["hip-runtime-amd<7", "llama.cpp=*=cpu*", "whisper.cpp"])
def test_the_solver_refuses_a_foreign_build_beside_ours(channel, tmp_path, foreign):
    # Without strict priority, so that it is our constraints that refuse.
    options = "--dry-run", "--channel-priority", "disabled"

    def solves(*specs):
        result = micromamba_create(tmp_path / "env", channel, *options, *specs, check=False)
        return result.returncode == 0

    assert solves(foreign)
    assert not solves(foreign, "rocm-gfx1100")
