from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocm_bench.debian_closure import DebianLists
from rocm_stack.system.errors import StackError


def stanza(name, version="1", **fields):
    fields = {"Version": version, "Filename": f"pool/{name}", "Size": 1, "SHA256": "0", **fields}
    lines = (f"{key.replace('_', '-')}: {value}\n" for key, value in fields.items())
    return f"Package: {name}\n{''.join(lines)}\n"


def versions(lists, *names, fixed=()):
    return {deb.package: deb.version for deb in DebianLists(lists).closure(names, fixed)}


def test_takes_what_apt_takes():
    text = "".join(
        [
            stanza("app", Pre_Depends="early", Depends="gone | libb (>= 1), abi-1, py:any"),
            stanza("early", Depends="other | libb", Recommends="other"),
            stanza("libb", Depends="app"),
            stanza("libc", Provides="abi-0, abi-1 (= 1)"),
            *map(stanza, ("py", "other")),
        ]
    )
    assert [*versions({"sid": text}, "app")] == ["app", "early", "libb", "libc", "py"]


def test_the_first_suite_wins_and_then_the_newest_version():
    lists = {
        "experimental": stanza("app", "1.10", Depends="lib") + stanza("app", "1.9"),
        "sid": stanza("app", "3") + stanza("lib", "2"),
    }
    assert versions(lists, "app") == {"app": "1.10", "lib": "2"}


def test_locked_packages_replace_the_lists_own_and_add_none():
    lists = {"sid": stanza("app", "2")}
    (app,) = DebianLists(lists).closure(["app"])
    locked = [replace(app, version="1"), replace(app, package="app-dev")]
    assert versions(lists, "app", fixed=locked) == {"app": "1"}


def test_a_package_that_is_gone_is_named():
    with pytest.raises(StackError, match="no longer has old or older"):
        versions({"sid": stanza("app", Depends="old | older")}, "app")


@given(st.lists(st.sets(st.integers(0, 7), max_size=3), min_size=8, max_size=8))
def test_it_is_exactly_what_can_be_reached(needs):
    fields = [", ".join(f"lib{other}" for other in others) for others in needs]
    text = "".join(stanza(f"lib{n}", Depends=field) for n, field in enumerate(fields))
    reached = {0}
    for _ in needs:
        reached = reached.union(*(needs[n] for n in reached))
    assert versions({"sid": text}, "lib0").keys() == {f"lib{n}" for n in reached}
