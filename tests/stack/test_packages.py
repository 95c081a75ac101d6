"""The package files in the channel."""

import json
import re

import pytest
from rattler.package_streaming import extract

from user import micromamba_create


@pytest.fixture(scope="module")
def info(channel, tmp_path_factory):
    """Each package's info folder."""
    found = {}
    for file in channel.glob("*/*.conda"):
        folder = tmp_path_factory.mktemp("package")
        extract(file, folder)
        found[file.name.rsplit("-", 2)[0]] = folder / "info"
    return found


@pytest.fixture(scope="module")
def licenses(info):
    """Each package's licence files, by name."""
    return {
        name: {
            path.name: path.read_text() for path in folder.glob("licenses/**/*") if path.is_file()
        }
        for name, folder in info.items()
    }


def test_every_package_says_what_it_was_built_from(info):
    extras = {name: json.loads((f / "about.json").read_text())["extra"] for name, f in info.items()}
    for name, extra in extras.items():
        assert extra["rocm_stack"].startswith("release ") and extra["build_key"].startswith(name)
        assert extra["builder"] == "rattler-build"
    assert re.search(r"libhipblas3 7\S+ sha256:\w{64}", extras["hipblas"]["sources"])
    assert extras["ggml"]["sources"].startswith("llama-cpp-python ")


def test_a_package_with_a_copyleft_licence_points_to_the_source(licenses):
    copyleft = [n for n, texts in licenses.items() if re.search("GPL|MPL", " ".join(texts))]
    assert "rocm-vgpu" in copyleft
    for name in copyleft:
        assert "Their source code is" in licenses[name]["NOTICE"], name


def test_every_package_has_its_licence_texts_in_full(licenses):
    assert len(licenses) > 20
    for package, texts in licenses.items():
        assert any("Copyright" in text for text in texts.values()), package
        for name in re.findall(r"common-licenses/([\w.-]*\w)", "".join(texts.values())):
            assert len(texts[name]) > 5000, package


def test_llama_cpp_has_the_licences_of_its_web_page(licenses):
    text = licenses["llama.cpp"]["web-page"]
    for name in ("svelte/LICENSE", "katex/LICENSE", "nerdamer-prime/LICENSE", "BRAND-USAGE.md"):
        assert name in text
    assert "SIL OPEN FONT LICENSE" in text and "Apache License" in text


def test_a_repackaged_package_says_where_it_is_from_and_what_we_changed(licenses):
    notice = licenses["rocm-comgr"]["NOTICE"]
    assert re.search(r"(?s)libamd-comgr3 \d.*apt-get source .*rocm-llvm=\d", notice)
    assert "renamed to libamd_comgr_llvm" in notice
    assert "Apache-2.0" in licenses["rocm-comgr"]
    assert "does not link to librocsolver" in licenses["hipblas"]["NOTICE"]
    assert "device code moved" in licenses["rocblas"]["NOTICE"]


@pytest.mark.parametrize("foreign", ["hip-runtime-amd<7", "llama.cpp=*=cpu*", "whisper.cpp=*=h*"])
def test_the_solver_refuses_a_foreign_build_beside_ours(channel, tmp_path, foreign):
    # Without strict priority, so that it is our constraints that refuse.
    options = "--dry-run", "--channel-priority", "disabled"

    def solves(*specs):
        result = micromamba_create(tmp_path / "env", channel, *options, *specs, check=False)
        return result.returncode == 0

    assert solves(foreign)
    assert not solves(foreign, "rocm-gfx1100")
