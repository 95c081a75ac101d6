"""No secret of a setting reaches a package, an index, a log, a message or the cache."""

import shutil

import pytest
from rattler.package_streaming import extract

from rocm_stack.build.builders import set_up
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.build.indexing import link_into
from rocm_stack.system.cache import Cache, locked
from tool.sources.small_world import Handler, Server
from user import run

pytestmark = pytest.mark.usefixtures("no_forge")

REAL_FORGE = conda_forge()
SECRET = "hunter2-x9"
URL = f"http://me:{SECRET}@127.0.0.1:9/forge"


def holders(*folders):
    """The files that hold the secret, packed or not."""
    for package in [file for folder in folders for file in folder.rglob("*.conda")]:
        extract(package, package.with_suffix(".unpacked"))
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if SECRET.encode() in file.read_bytes() + bytes(file)]


@pytest.fixture
def mirror(checkout, tmp_path, monkeypatch):
    """A private mirror of conda-forge, with one package that a recipe needs."""
    checkout.recipe("theirs")
    checkout.run("build", "--channel", tmp_path / "served/forge")
    shutil.rmtree(checkout.root / "recipes/theirs")
    checkout.recipe("demo-app", host=["theirs"], run=["theirs"])
    # Its index must not pass for conda-forge's in the real cache.
    (checkout.cache / "rattler").unlink()
    monkeypatch.setattr(Handler, "do_HEAD", lambda self: self.send_error(404), raising=False)
    server = Server(tmp_path / "served")
    yield server
    server.stop()


def private(mirror, kind):
    """Locks the mirror, and returns the variables that open it."""
    path = {"login": "forge", "token": f"t/{SECRET}/forge"}.get(kind, f"{SECRET}/forge")
    if kind == "login":
        mirror.login = f'me:{SECRET}@/ "#'
    else:
        (mirror.folder / path).parent.mkdir(parents=True)
        (mirror.folder / "forge").rename(mirror.folder / path)
    login = f"me:{SECRET}%40%2F%20%22%23@" if mirror.login else ""
    return {"ROCM_STACK_CONDA_FORGE": f"{mirror.url.replace('//', '//' + login)}/{path}"}


@pytest.mark.parametrize("kind", ["login", "token", "key in the path"])
def test_a_private_mirror_serves_a_build_and_leaves_no_trace(checkout, mirror, kind):
    output = checkout.run_with(private(mirror, kind), "build").stdout
    assert any(path.endswith(".conda") for path, _ in mirror.requests)
    assert SECRET not in output
    assert holders(checkout.root / "channel", checkout.cache) == []


@pytest.mark.full
@pytest.mark.parametrize("kind", ["login", "token"])
@pytest.mark.parametrize("builder", ["conda-build", "boa"])
def test_the_other_builders_keep_the_secret_out_too(checkout, mirror, builder, kind, monkeypatch):
    # The builder itself comes from the real conda-forge.
    monkeypatch.setenv("ROCM_STACK_CONDA_FORGE", REAL_FORGE)
    with locked(Cache.from_environment().root / "work.lock", "the build folder") as lock:
        prefix = set_up(builder, Cache.from_environment(), lock).program.parents[1]
    assert (
        SECRET not in checkout.run_with(private(mirror, kind), "build", "--builder", builder).stdout
    )
    assert holders(checkout.root / "channel", checkout.cache) == []
    notes = [*prefix.glob("pkgs/cache/*.info.json"), *prefix.glob("pkgs/urls*")]
    notes += prefix.glob("pkgs/theirs-*/info/*.json")
    assert notes and [file for file in notes if SECRET in file.read_text()] == []


def test_an_install_leaves_the_login_out_of_its_log_and_the_environment(mirror, installable):
    checkout, variables = installable, private(mirror, "login")
    output = checkout.run_with(variables, "install", "--gfx", "gfx1100", "theirs").stdout
    assert (checkout.root / "env/share/theirs").exists()
    assert SECRET not in output
    assert holders(checkout.root / "env", checkout.cache) == []


def test_the_launcher_leaves_the_login_out_of_its_log_and_its_environment(checkout, mirror):
    (checkout.cache / "tools").unlink()
    (checkout.root / "environment.yml").write_text("dependencies:\n  - theirs\n")
    mirror.login = f"me:{SECRET}"
    url = f"{mirror.url.replace('//', f'//{mirror.login}@')}/forge"
    # It ends where it looks for Python in that environment.
    output = checkout.run_with({"ROCM_STACK_CONDA_FORGE": url}, "build", check=False).stdout
    assert len([*checkout.cache.glob("tools/*/share/theirs")]) == 1
    assert SECRET not in output
    assert holders(checkout.cache) == []


def test_what_a_build_prints_is_masked_in_its_log_and_in_the_message(checkout):
    checkout.recipe("demo-lib", script="cat data; exit 1")
    (checkout.root / "packages/demo-lib/data").write_text(f"using {SECRET} here\n")
    output = checkout.run_with({"HF_TOKEN": SECRET}, "build", check=False).stdout
    assert "using *** here" in output
    assert holders(checkout.cache) == []


def test_a_package_with_a_secret_fails_its_audit(checkout):
    checkout.recipe("demo-lib")
    (checkout.root / "packages/demo-lib/data").write_text(SECRET)
    with (checkout.root / "recipes/demo-lib/recipe.yaml").open("a") as recipe:
        recipe.write("about:\n  homepage: https://you:other@example.org\n")
    result = checkout.run_with({"HF_TOKEN": SECRET}, "build", check=False)
    assert result.returncode == 1
    assert "secret: demo-lib: share/demo-lib: holds a secret from HF_TOKEN" in result.stdout
    assert "secret: demo-lib: info/about.json: holds a URL with a login" in result.stdout


def test_a_package_that_was_built_with_a_login_is_not_published_and_is_built_again(checkout):
    checkout.recipe("demo-lib")
    key = checkout.hashes()["demo-lib"]
    folder = checkout.cache / f"builds/demo-lib-{key}"
    run(
        *("rattler-build", "build", "-r", "recipes/demo-lib", "-m", "conda_build_config.yaml"),
        *(f"--variant=inputs_hash={key}", f"--output-dir={folder}", f"--extra-meta=from={URL}"),
        cwd=checkout.root,
    )
    link_into(checkout.root / "channel", folder.glob("*/*.conda"))
    result = checkout.run("publish", "public", check=False)
    assert result.returncode == 1 and "holds a URL with a login" in result.stdout
    assert "1 of them new" in checkout.run("build").stdout
    checkout.run("publish", "public")
    assert holders(checkout.root / "public") == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", "env", "--debian-mirror", URL],
        ["publish", "x", "--upload", "prefix", "--api-key", SECRET],
        ["publish", f"http://127.0.0.1/t/{SECRET}/x"],
        ["publish", "--channel", URL, "x"],
        ["install", "--gfx", URL],
    ],
    ids=["unknown option", "unquoted upload", "token", "URL for a folder", "wrong option"],
)
def test_a_mistake_is_named_without_the_secret(checkout, arguments):
    result = checkout.run(*arguments, check=False)
    assert result.returncode == 2 and SECRET not in result.stdout


def test_a_malformed_mirror_is_refused_without_its_password(checkout):
    checkout.recipe("demo-lib")
    variables = {"ROCM_STACK_CONDA_FORGE": f"http://me:{SECRET}/#@127.0.0.1/forge"}
    result = checkout.run_with(variables, "build", check=False)
    assert result.returncode == 2 and "percent-encoded" in result.stdout
    assert SECRET not in result.stdout
