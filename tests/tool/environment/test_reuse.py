"""`install` beside a published channel."""

import shutil
import socket

import pytest

from served import served
from user import edit

INSTALL = "install", "--gfx", "gfx1100", "demo-app"


@pytest.fixture
def published(installable, tmp_path):
    """Its URL. The checkout is then that of a user who has built nothing."""
    installable.recipe("demo-app")
    installable.run("build", "--channel", tmp_path / "public")
    shutil.rmtree(installable.cache / "builds")
    with served(tmp_path / "public") as server:
        yield server.url


def built(output):
    return sorted(line.split()[1] for line in output.splitlines() if line.startswith("["))


def test_the_setting_gives_what_the_channel_has_and_only_the_rest_is_built(installable, published):
    setting = 'published_channel:\n  - "{}"'
    config = installable.root / "conda_build_config.yaml"
    edit(config, setting.format(""), setting.format(published))
    installable.change("demo-app")
    output = installable.run(*INSTALL).stdout
    assert built(output) == ["demo-app"]
    assert output.index("To download: 2 finished packages") < output.index("Downloading")
    assert output.index("To build: 1 package, in about 1 min") < output.index("Downloading")
    assert (installable.root / "env/share/demo-app").read_text() == "demo-app edited"

    shutil.rmtree(installable.cache / "builds")
    assert len(built(installable.run(*INSTALL, "--reuse", "None").stdout)) == 3


def test_an_unreachable_channel_and_a_lost_file_are_messages(installable, published, tmp_path):
    next(tmp_path.glob("public/*/rocm-version-*")).unlink()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        output = installable.run(*INSTALL, "--reuse", nowhere, "--reuse", published).stdout
    assert "What is missing will be built here." in output
    assert "is missing, so it is not used." in output and "To build: 1 package" in output
    assert built(output) == ["rocm-version"]
    assert (installable.root / "env/share/demo-app").exists()
