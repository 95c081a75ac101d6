"""A rendered v1 recipe as the text of a meta.yaml."""

import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ruamel.yaml import YAML

from rocm_stack.build.export.pins import pinned
from rocm_stack.build.export.vocabulary import refuse, require_only
from rocm_stack.build.recipes import Package

LOCAL_FILES = "local-sources"
# conda-build unpacks whatever has an archive's name. The build script takes this off again.
KEEP_PACKED = ".packed"

_HEADER = "# Exported from recipes/{}/recipe.yaml by rocm-stack. Edit that file, not this one.\n"
_SECTIONS = ("package", "source", "build", "requirements", "tests", "about", "extra")
_ABOUT = {
    "homepage": "home",
    "repository": "dev_url",
    "documentation": "doc_url",
    **{key: key for key in ("summary", "description", "license", "license_family", "license_file")},
}
_EXPORT_KINDS = {"weak_constraints": "weak_constrains", "strong_constraints": "strong_constrains"}
# Stands for a call that only conda-build can work out, since it needs the host environment.
_COMPATIBLE = "PIN_COMPATIBLE_EXACTLY"


def meta_yaml(package: Package, provenance: Mapping[str, str]) -> str:
    recipe = package.rendered
    require_only(package, recipe, ("schema_version", "context", *_SECTIONS))
    about = recipe.get("about", {})
    require_only(package, about, _ABOUT)
    downloads = [_download(package, s) for s in recipe.get("source", []) if "path" not in s]
    meta = {
        "package": recipe["package"],
        "source": [*downloads, {"path": LOCAL_FILES}],
        "build": _build(package),
        "requirements": _requirements(package),
        "test": _test(package),
        "about": {_ABOUT[key]: value for key, value in about.items()},
        "extra": {**recipe.get("extra", {}), **provenance},
    }
    for source in recipe.get("source", []):
        if "path" in source:
            require_only(
                package, source, ("path", "target_directory", "file_name", "use_gitignore")
            )
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(sequence=4, offset=2)
    yaml.dump(_filled(meta), text)
    written = text.getvalue()
    # conda-build runs the file through Jinja, and later its own output, so no escape holds.
    if jinja := re.search(r"\{[{%#]", written):
        refuse(package, f"the text `{jinja[0]}`")
    calls = re.sub(rf"{_COMPATIBLE} (\S+)", r'{{ pin_compatible("\1", exact=True) }}', written)
    return _HEADER.format(package.recipe.name) + calls


def _filled(section: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if value not in (None, [], {})}


def _download(package: Package, source: Mapping[str, Any]) -> dict[str, Any]:
    require_only(package, source, ("url", "sha256", "file_name", "target_directory", "patches"))
    return _filled(
        {
            "url": source["url"],
            "sha256": source["sha256"],
            "fn": source["file_name"] + KEEP_PACKED if "file_name" in source else None,
            "folder": source.get("target_directory"),
            "patches": source.get("patches"),
        }
    )


def _build(package: Package) -> dict[str, Any]:
    build, requirements = package.rendered["build"], package.rendered.get("requirements", {})
    require_only(package, build, ("number", "string", "noarch", "script", "dynamic_linking"))
    linking = build.get("dynamic_linking", {})
    require_only(package, linking, ["binary_relocation"])
    ignored = requirements.get("ignore_run_exports", {})
    return _filled(
        {
            "number": build["number"],
            "string": build["string"],
            "noarch": build.get("noarch"),
            "binary_relocation": linking.get("binary_relocation"),
            # rattler-build never merges them, and compiles no Python file outside site-packages.
            "merge_build_host": False,
            "skip_compile_pyc": ["libexec/*"],
            "run_exports": {
                _EXPORT_KINDS.get(kind, kind): _specs(package, specs)
                for kind, specs in requirements.get("run_exports", {}).items()
            },
            "ignore_run_exports": ignored.get("by_name"),
            "ignore_run_exports_from": ignored.get("from_package"),
        }
    )


def _requirements(package: Package) -> dict[str, Any]:
    requirements = package.rendered.get("requirements", {})
    names = {"build": "build", "host": "host", "run": "run", "run_constraints": "run_constrained"}
    require_only(package, requirements, (*names, "run_exports", "ignore_run_exports"))
    return _filled({new: _specs(package, requirements.get(old, [])) for old, new in names.items()})


def _specs(package: Package, specs: Iterable[str | Mapping[str, Any]]) -> list[str]:
    def text(spec: str | Mapping[str, Any]) -> str:
        match spec:
            case str():
                return spec
            case {"pin_subpackage": pin}:
                return pinned(pin, package.version, package.rendered["build"]["string"])
            case {"pin_compatible": {"name": name, "exact": True}}:
                return f"{_COMPATIBLE} {name}"
        refuse(package, "a pin_compatible that is not exact")

    return [text(spec) for spec in specs]


def _test(package: Package) -> dict[str, Any]:
    """meta.yaml has one test environment, which serves every test."""
    requires, files = [], []
    for test in package.rendered.get("tests", []):
        require_only(
            package, test, ("script", "python", "package_contents", "requirements", "files")
        )
        require_only(package, test.get("requirements", {}), ["run"])
        require_only(package, test.get("files", {}), ["recipe"])
        requires += test.get("requirements", {}).get("run", [])
        files += test.get("files", {}).get("recipe", [])
        if python := test.get("python"):
            requires += ["pip", f"python {python.get('python_version', '')}".strip()]
    return _filled({"requires": list(dict.fromkeys(requires)), "files": files})
