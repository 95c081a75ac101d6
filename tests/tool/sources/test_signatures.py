"""`lock` believes an index only if one of Debian's keys signed it."""

import shutil

import pytest

from rocm_stack.sources.signatures import good_signers
from rocm_stack.system.errors import StackError
from tool.sources.signing import key, signed
from user import edit

UPDATE = "experimental", ("libamdhip64-7", "7.2.5-1")


@pytest.fixture
def in_release(world):
    return world.server.folder / "debian/dists/experimental/InRelease"


def refusal(world):
    before = world.checkout()
    with pytest.raises(StackError, match=r"experimental .* cannot be trusted") as error:
        world.lock()
    assert world.checkout() == before
    return str(error.value)


def test_a_key_is_not_trusted_for_being_in_the_mirrors_keyring(world):
    world.publish_suite(*UPDATE, signers=("stranger",))
    assert f"signed only by {key('stranger')}" in refusal(world)


def test_one_trusted_signature_is_enough_beside_a_key_that_is_new(world):
    world.publish_suite(*UPDATE, signers=("next release", "debian"))
    assert world.lock()[0].endswith("-> 7.2.5-1")


def test_a_fingerprint_may_be_typed_as_gpg_prints_it(world):
    groups = " ".join(key("debian")[n : n + 4] for n in range(0, 40, 4))
    edit(world.root / "variants/debian-keys.yaml", key("debian"), groups.lower())
    assert world.lock() == []


def test_an_edited_index_is_refused(world, in_release):
    edit(in_release, "3 Mar", "4 Mar")
    assert "changed after it was signed" in refusal(world)


def test_an_unsigned_index_is_refused(world, in_release):
    in_release.write_text(in_release.read_text().split("\n\n")[1].partition("-----")[0])
    assert "no signature" in refusal(world)


def test_a_signature_on_another_text_does_not_count(world, in_release):
    unsigned = in_release.read_bytes().split(b"\n\n")[1].partition(b"-----")[0]
    in_release.write_bytes(unsigned + b"\n" + signed(b"Suite: experimental\n", "debian"))
    assert "covers another text" in refusal(world)


def test_another_suites_index_is_refused(world, in_release):
    shutil.copytree(in_release.parents[1] / "sid", in_release.parent, dirs_exist_ok=True)
    assert "it is the index of sid" in refusal(world)


def test_a_revoked_key_signs_nothing():
    report = "[GNUPG:] NEWSIG\n[GNUPG:] {} 1 name\n[GNUPG:] VALIDSIG SUBKEY 2026-01-01 0 {}\n"
    assert good_signers(report.format("REVKEYSIG", "AA") + report.format("GOODSIG", "BB")) == {"BB"}
