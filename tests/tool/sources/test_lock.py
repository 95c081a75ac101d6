from datetime import date
from pathlib import Path

import pytest

from rocm_stack.config.variants import Variants
from rocm_stack.sources.lock_file import read_lock, render_lock
from rocm_stack.sources.variant_keys import require_in_step
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import replace_files
from tool.sources.small_world import REPOSITORY, VARIANT, World, sha256
from user import edit


def test_the_committed_lock_and_derived_keys_are_in_step() -> None:
    variants, lock = Variants.load(REPOSITORY), read_lock(REPOSITORY)
    for rocm in variants.rocm_versions:
        require_in_step(lock, variants, rocm)
    assert render_lock(lock) == (REPOSITORY / "sources.lock.yaml").read_text()


def test_the_first_lock_adds_the_derived_keys_below_ours(unlocked: World) -> None:
    assert "ROCm 7.2 libllvm22: added at 1:22.1.8+dfsg-3" in unlocked.lock()
    assert unlocked.variant_file.read_text().startswith(VARIANT)
    values = unlocked.values()
    assert {key: values[key] for key in values if key.endswith("_version")} == {
        "rocm_version": "7.2",
        "hip_version": "7.2.4",
        "llvm_version": "22.1.8",
        "llama_cpp_python_version": "0.3.38",
        "llama_cpp_version": "1.2.3",
        "ggml_version": "0.9.5",
    }
    assert values["hip_sha256"] == sha256(unlocked.served_hip.read_bytes())
    assert not any(b"127.0.0.1" in content for content in unlocked.checkout().values())


def test_a_later_lock_of_the_same_packages_changes_no_byte(world: World) -> None:
    before = world.checkout()
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.4-1~exp2"), day=9)
    assert world.lock() == []
    assert world.checkout() == before
    assert not any(
        "/pool/main/lib" in path or ".tar.gz" in path for path, _ in world.server.requests
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_update_changes_only_its_own_lines(world: World, newline: str) -> None:
    text = "\ufeff" + world.variant_file.read_text() + "\n# Mine.\nextra: 7.10"
    text = text.replace("hip_sha256:", "# Checked twice.\nhip_sha256:").replace("\n", newline)
    world.variant_file.write_bytes(text.encode())
    old = world.hip
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.10-1"), day=9)
    assert world.lock()[0] == "ROCm 7.2 libamdhip64-7: 7.2.4-1~exp2 -> 7.2.10-1"
    expected = text.replace("7.2.4", "7.2.10").replace(old.sha256, world.hip.sha256)
    assert world.variant_file.read_bytes() == expected.encode()
    assert read_lock(world.root).rocm["7.2"].date == "2026-03-09"


def test_a_removed_role_loses_its_derived_keys_but_not_its_comments(world: World) -> None:
    edit(world.variant_file, "llvm_deb:\n  - libllvm22\n", "")
    edit(world.variant_file, '"22.1.8"', '"22.1.8"  # Keep me.')
    assert "ROCm 7.2 libllvm22: removed" in world.lock()
    assert "llvm" not in world.variant_file.read_text()
    assert "# Keep me." in world.variant_file.read_text()


def test_a_new_rocm_version_takes_one_file_and_leaves_the_other_alone(world: World) -> None:
    before = read_lock(world.root).rocm["7.2"]
    other = VARIANT.replace("7.2", "7.1").replace("experimental sid", "sid")
    (world.root / "variants/rocm-7.1.yaml").write_text(other)
    world.lock(rocm="7.1")
    assert Variants.load(world.root).values("7.1")["hip_version"] == "7.1.0"
    assert read_lock(world.root).rocm["7.2"] == before


@pytest.mark.parametrize("version", ["7.3.0", "7.20.1"])
def test_a_suite_that_moved_to_another_release_changes_nothing(world: World, version: str) -> None:
    before = world.checkout()
    world.publish_suite("experimental", ("libamdhip64-7", f"{version}-1"))
    world.publish_sdist("0.3.39")
    with pytest.raises(StackError, match=f"experimental holds ROCm {version}.*not 7.2"):
        world.lock()
    assert world.checkout() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("libllvm22", "libllvn22", r"no libllvn22 \(llvm_deb\) in experimental or sid"),
        ("experimental sid", "experimentl", "Cannot find the suite experimentl"),
        ("debian_suites:\n  - experimental sid\n", "", "has no debian_suites"),
        ("llvm_deb", "rocm_deb", "line 2: rocm_version is a key that lock writes"),
    ],
)
def test_a_mistake_in_the_variant_file_is_named(
    world: World, old: str, new: str, message: str
) -> None:
    edit(world.variant_file, old, new)
    before = world.checkout()
    with pytest.raises(StackError, match=message):
        world.lock()
    assert world.checkout() == before


def test_a_package_list_that_does_not_match_its_suite_is_refused(world: World) -> None:
    index = world.server.folder / "debian/dists/sid/main/binary-amd64/Packages.xz"
    index.write_bytes(index.read_bytes()[::-1])
    with pytest.raises(StackError, match="wrong copy of the package list of sid"):
        world.lock()


def test_a_web_page_in_place_of_an_index_is_refused(world: World) -> None:
    (world.server.folder / "debian/dists/sid/InRelease").write_text("<html>Please log in</html>")
    with pytest.raises(StackError, match="no usable dists/sid/InRelease"):
        world.lock()


def test_an_expired_index_is_refused_unless_a_day_of_its_life_is_named(world: World) -> None:
    before = world.checkout()
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.5-1"), valid_until="10 Mar 2026")
    with pytest.raises(StackError, match=r"expired on 2026-03-10.*\nFix: .*--date 2026-03-03"):
        world.lock()
    with pytest.raises(StackError, match="expired on 2026-03-10, before 2026-03-11"):
        world.lock(day=date(2026, 3, 11))
    assert world.checkout() == before
    assert world.lock(day=date(2026, 3, 10))[0].endswith("-> 7.2.5-1")


def test_an_index_that_has_not_expired_is_taken(world: World) -> None:
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.5-1"), valid_until="10 Mar 2999")
    assert world.lock()[0].endswith("-> 7.2.5-1")


def test_an_index_from_before_the_lock_is_refused_unless_its_day_is_named(world: World) -> None:
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.5-1"), day=9)
    world.lock()
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.4-1"), day=4)
    with pytest.raises(StackError, match="from 2026-03-04, and the lock is from 2026-03-09"):
        world.lock()
    assert world.lock(day=date(2026, 3, 4))[0].endswith("7.2.5-1 -> 7.2.4-1")


def test_an_update_that_loses_a_target_must_be_asked_for(world: World) -> None:
    kernels = "kernels: {origin: rocblas_from, license: MIT}"
    library = f"\n  rocblas: {{title: rocBLAS, debian: {{rocblas: librocblas5}}, {kernels}}}"
    edit(world.root / "variants/libraries.yaml", " {}", library)
    row = "\n  gfx1101: {cards: [], machine: 0x46, rocm: '>=7.2', support: standard, %s}"
    edit(
        world.root / "variants/targets.yaml",
        "standard}",
        "standard}" + row % "rocblas_from: gfx1100",
    )
    hip = "libamdhip64-7", "7.2.4-1~exp2"
    world.publish_suite("experimental", hip, ("librocblas5", "7.2.4-1"))
    world.lock()
    before = world.checkout()
    world.publish_suite("experimental", hip, ("librocblas5", "7.2.5-1"), built_for="gfx1200")
    with pytest.raises(StackError, match=r"loses gfx1100, gfx1101: .*\nFix: pass --allow-lost"):
        world.lock()
    assert world.checkout() == before
    assert "loses gfx1100, gfx1101" in world.lock(allow_lost_targets=True)[-1]
    assert world.values()["rocblas_version"] == "7.2.5"


def test_the_newest_real_release_is_taken_unless_one_is_named(world: World) -> None:
    world.publish_sdist("0.3.100", ggml="0.10.0")
    world.publish_sdist("0.4.0rc1")
    world.publish_sdist("0.3.101", attributes='data-yanked="broken"')
    assert world.lock()[0] == "llama-cpp-python: 0.3.38 -> 0.3.100"
    assert world.values()["ggml_version"] == "0.10.0"
    assert world.lock("v0.3.38")[0] == "llama-cpp-python: 0.3.100 -> 0.3.38"
    assert world.values()["ggml_version"] == "0.9.5"


def test_a_release_that_cannot_be_locked_changes_nothing(world: World) -> None:
    before = world.checkout()
    world.publish_suite("experimental", ("libamdhip64-7", "7.2.5-1"))
    world.publish_sdist("0.2.0", ggml="0")
    with pytest.raises(StackError, match=r"0\.3\.83.\nFix: .* such as 0\.3\.38, 0\.2\.0"):
        world.lock("0.3.83")
    with pytest.raises(UsageError, match="'newest' is not a version"):
        world.lock("newest")
    with pytest.raises(StackError, match="does not set GGML_VERSION_MAJOR"):
        world.lock("0.2.0")
    assert world.checkout() == before


def test_no_file_is_replaced_when_one_cannot_be_written(tmp_path: Path) -> None:
    first = tmp_path / "first"
    first.write_text("old")
    with pytest.raises(StackError, match=r"Cannot write .*second"):
        replace_files({first: b"new", tmp_path / "absent/second": b"new"})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
