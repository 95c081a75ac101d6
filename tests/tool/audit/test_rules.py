import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from packages.doctor.tiny_stack import BASE, CHECKOUT, TOP, compile_library, write_manifest
from rocm_stack.audit import RULES, audit
from rocm_stack.system.errors import UsageError
from tool.audit.tiny_environment import (
    OURS,
    compressed_bundle,
    create,
    plain_bundle,
    record,
    record_top,
)

PT_GNU_STACK, PT_GNU_RELRO = 0x6474E551, 0x6474E552


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return create(tmp_path_factory.mktemp("template"))


@pytest.fixture
def env(template, tmp_path):
    return shutil.copytree(template, tmp_path / "llm [old]" / "env", symlinks=True)


def rebuild_top(env, *flags, extra="", **options):
    base = env / "lib/libbase.so.1"
    return compile_library(env / "lib/libtop.so.1", TOP + extra, base, *flags, **options)


def assert_trips(env, rule, words=""):
    (finding,) = audit(env)
    assert (finding.rule, finding.package) == (rule, "top")
    assert rule in RULES
    assert words in str(finding)
    assert "\n" not in str(finding)


def edit_program_header(file: Path, kind: int, field: int, value: bytes):
    data = bytearray(file.read_bytes())
    start, count = struct.unpack_from("<Q", data, 32)[0], struct.unpack_from("<H", data, 56)[0]
    for header in range(start, start + 56 * count, 56):
        if struct.unpack_from("<I", data, header)[0] == kind:
            data[header + field : header + field + len(value)] = value
    file.write_bytes(data)


def data_in(section: str, data: bytes) -> str:
    return f'__attribute__((section("{section}"))) const char d[] = {{{str(list(data))[1:-1]}}};'


def test_a_clean_environment_has_no_finding(env, monkeypatch):
    assert audit(env) == []
    monkeypatch.chdir(env / "lib")
    assert audit(Path("..")) == []


def test_missing_library_even_if_the_library_path_has_it(env, tmp_path, monkeypatch):
    shutil.move(env / "lib/libbase.so.1", tmp_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert_trips(env, "missing-library", "lib/libtop.so.1: needs libbase.so.1")


def test_missing_symbol(env):
    compile_library(env / "lib/libbase.so.1", "int other;")
    assert_trips(env, "missing-symbol", "nothing defines base for libtop.so.1")


def test_outside_library(env):
    rebuild_top(env, rpath="$ORIGIN/../..")
    shutil.move(env / "lib/libbase.so.1", env.parent)
    assert_trips(env, "outside-library", "libbase.so.1")


def test_a_dependency_of_a_dependency_is_undeclared(env):
    record(env, "middle", ["middle.txt"], ["base"])
    record_top(env, ["middle"])
    assert_trips(env, "undeclared-dependency", "libbase.so.1 of base")


def test_a_library_of_no_package_is_undeclared(env):
    record(env, "base", [])
    assert_trips(env, "undeclared-dependency", "no package owns")


def test_a_metapackage_declares_what_it_depends_on(env):
    record(env, "base-ng", [], ["base 1.0 h0_0", "base-ng"])
    record_top(env, ["base-ng>=1"])
    assert audit(env) == []


def test_a_library_may_be_reached_through_another_packages_link(env):
    (env / "lib/libbase.so.1").rename(env / "lib/libbase.so.1.0")
    (env / "lib/libbase.so.1").symlink_to("libbase.so.1.0")
    record(env, "base", ["lib/libbase.so.1.0"])
    record(env, "_mutex", ["lib/libbase.so.1"])
    assert audit(env) == []


def test_what_a_manifest_says_is_dlopened_must_be_there_and_declared(env):
    manifest = str(write_manifest(env, "top", dlopen=["lib/libplugin.so"]).relative_to(env))
    record_top(env, ["base"], manifest)
    assert_trips(env, "missing-library", "libplugin.so at run time")
    compile_library(env / "lib/libplugin.so", BASE)
    record(env, "plugin", ["lib/libplugin.so"])
    assert_trips(env, "undeclared-dependency", "of plugin")
    record_top(env, ["base", "plugin"], manifest)
    assert audit(env) == []


def test_runpath(env):
    top = rebuild_top(env, rpath=None)
    subprocess.run(["patchelf", "--set-rpath", "$ORIGIN", top], check=True)
    assert_trips(env, "runpath")


@pytest.mark.parametrize("folder", ["/no/such/lib", "lib", "", "$ORIGINAL"])
def test_absolute_rpath(env, folder):
    rebuild_top(env, rpath=f"${{ORIGIN}}/.:{folder}")
    assert_trips(env, "absolute-rpath", repr(folder))


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("build-path", "/out/bld/rattler-build_hip-devel_1766658000/work/a.c"),
        ("build-path", "/out/bld/rattler-build_hipcc/build_env/bin/cc"),
        ("build-path", "/conda/conda-bld/hipcc_1766658000000/work"),
        ("build-path", "/croot/hipcc_1766658000000/work"),
        ("build-path", "/croot/hipcc/_build_env/bin/cc"),
        ("build-path", "/somewhere/host_env_placehold_placehold_plac/lib"),
        ("opt-rocm", 'set(ROCM_PATH "/opt/rocm")'),
        ("own-prefix", "#!{env}/bin/python"),
    ],
)
def test_fixed_paths_in_a_text_file(env, rule, text):
    (env / "top.txt").write_text("padding\n" * 2000 + text.format(env=env))
    assert_trips(env, rule, "top.txt: line 2001")


def test_paths_in_binary_and_generated_files_are_not_judged(env):
    (env / "a.pyc").write_text(f"{env}/a.py")
    (env / "a.dat").write_text("\0/opt/rocm")
    (env / "top.txt").write_text(f"{env}2/lib")
    record_top(env, ["base"], "a.pyc", "never-compiled.pyc", "a.dat")
    assert audit(env) == []


@pytest.mark.parametrize(
    ("version", "rule"),
    [
        ("GLIBC_2.4", None),
        ("GLIBC_2.34", None),
        ("GLIBC_2.35", "glibc-floor"),
        ("GLIBC_ABI_DT_RELR", "glibc-floor"),
        ("GLIBCXX_3.4.30", None),
        ("GLIBCXX_3.4.31", "libstdcxx-floor"),
        ("CXXABI_1.3.13", None),
        ("CXXABI_TM_1", None),
        ("CXXABI_1.3.15", "libstdcxx-floor"),
    ],
)
def test_symbol_version_floors(env, tmp_path, version, rule):
    (tmp_path / "map").write_text(version + " { global: base; };")
    compile_library(env / "lib/libbase.so.1", BASE, f"-Wl,--version-script={tmp_path}/map")
    rebuild_top(env)
    if rule:
        assert_trips(env, rule, f"needs {version} (for base)")
    else:
        assert audit(env) == []


def test_executable_stack(env):
    rebuild_top(env, "-Wl,-z,execstack")
    assert_trips(env, "executable-stack")


def test_no_stack_header_means_an_executable_stack(env):
    edit_program_header(env / "lib/libtop.so.1", PT_GNU_STACK, 0, bytes(4))
    assert_trips(env, "executable-stack")


def test_no_relro(env):
    rebuild_top(env, "-Wl,-z,norelro")
    assert_trips(env, "no-relro")


def test_an_emptied_relro_header_is_no_relro(env):
    edit_program_header(env / "lib/libtop.so.1", PT_GNU_RELRO, 40, bytes(8))
    assert_trips(env, "no-relro")


@pytest.mark.parametrize("path", ["top.txt", "__clobbers__/foreign/top.txt"])
def test_two_owners(env, path):
    record(env, "foreign", [path, "lib/libbase.so.1"])
    assert_trips(env, "two-owners", "top.txt: also belongs to foreign")


@pytest.mark.parametrize(
    ("section", "data"),
    [(".hip_fatbin", b"x"), (".renamed", plain_bundle()), (".renamed", compressed_bundle(3))],
    ids=["section", "plain", "compressed"],
)
def test_device_code(env, section, data):
    rebuild_top(env, extra=data_in(section, data))
    assert_trips(env, "device-code")


def test_magic_words_and_code_objects_are_not_device_code_in_a_host_library(env):
    words = b"__CLANG_OFFLOAD_BUNDLE__\0hipv4-amdgcn\0CCOB\0" + bytes(64)
    rebuild_top(env, extra=data_in(".hip_kernel_packs", words))
    code_object = bytearray((env / "lib/libtop.so.1").read_bytes() + plain_bundle())
    struct.pack_into("<H", code_object, 18, 224)  # EM_AMDGPU
    (env / "kernel.hsaco").write_bytes(code_object)
    record_top(env, ["base"], "kernel.hsaco")
    assert audit(env) == []


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ROCM_STACK_CONDA_FORGE", "https://me:hunter2-x9@example.org/forge"),
        ("ROCM_STACK_DEBIAN_MIRROR", "https://example.org/t/hunter2-x9/debian"),
        ("PIP_INDEX_URL", "https://example.org/simple?token=hunter2-x9"),
        ("https_proxy", "http://me:hunter2%2Dx9@example.org:3128"),
        ("PREFIX_API_KEY", "hunter2-x9"),
    ],
    # pytest puts the id into a variable.
    ids=["login", "token", "query", "proxy", "key"],
)
def test_secret(env, monkeypatch, variable, value):
    rebuild_top(env, extra='const char key[] = "hunter2-x9";')
    assert audit(env) == []
    monkeypatch.setenv(variable, value)
    assert_trips(env, "secret", variable)
    assert "hunter2" not in str(audit(env))


def test_another_finding_does_not_quote_a_secret(env, monkeypatch):
    monkeypatch.setenv("PREFIX_API_KEY", "hunter2-" + "x" * 80)
    (env / "top.txt").write_text("/opt/rocm hunter2-" + "x" * 80)
    assert "hunter2" not in str(audit(env))
    assert [finding.rule for finding in audit(env)] == ["opt-rocm", "secret"]


def test_a_password_that_is_a_plain_word_counts_only_in_its_login(env, monkeypatch):
    monkeypatch.setenv("ROCM_STACK_CONDA_FORGE", "https://me:prefix@example.org/forge")
    assert audit(env) == []
    (env / "top.txt").write_text("https://me:prefix@example.org")
    assert_trips(env, "secret")


def test_missing_file(env):
    (env / "top.txt").unlink()
    assert_trips(env, "missing-file", "is gone")
    (env / "top.txt").symlink_to("nowhere")
    assert_trips(env, "missing-file", "leads nowhere")


@pytest.mark.parametrize(("name", "size"), [("top", 30), ("top", 5000), ("base", 30)])
def test_broken_file(env, name, size):
    library = env / f"lib/lib{name}.so.1"
    library.write_bytes(library.read_bytes()[:size])
    assert_trips(env, "broken-file")


def test_files_that_are_links_into_a_cache_are_judged(env, tmp_path):
    rebuild_top(env, "-Wl,-z,norelro")
    for file in (env / "lib/libbase.so.1", env / "lib/libtop.so.1"):
        file.symlink_to(shutil.move(file, tmp_path))
    assert_trips(env, "no-relro")


@pytest.mark.parametrize(
    ("name", "depends", "ours"),
    [
        ("rocm-vgpu", [], True),
        ("a", OURS, True),
        ("a", ["rocm-doctor >=0.1"], True),
        ("a", ["rocm-version-other", "top"], False),
    ],
)
def test_only_our_packages_are_judged_unless_named(env, name, depends, ours):
    (env / "a.txt").write_text("/opt/rocm")
    record(env, name, ["a.txt"], depends)
    assert len(audit(env)) == ours
    assert len(audit(env, [name])) == 1
    assert audit(env, ["top"]) == []


def test_bad_input_is_a_usage_error(env):
    with pytest.raises(UsageError, match="no conda-meta"):
        audit(env / "lib")
    with pytest.raises(UsageError, match="absent is not installed"):
        audit(env, ["absent"])
    for content in ("{", "[]", '{"name": "a", "files": [], "depends": ["a >=>["]}'):
        (env / "conda-meta/a-1-0.json").write_text(content)
        with pytest.raises(UsageError, match="not a package record"):
            audit(env)


def test_the_docs_list_every_rule():
    page = (CHECKOUT / "docs/reference.md").read_text().partition("\n## The audit\n")[2]
    assert [rule for rule in RULES if f"| `{rule}` |" not in page] == []
