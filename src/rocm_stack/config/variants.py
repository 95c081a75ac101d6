"""The variant files: which ROCm versions and gfx targets exist, and each version's keys."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from rocm_stack.config.libraries import Library, read_libraries
from rocm_stack.config.target_names import target_names
from rocm_stack.config.targets import Target, read_targets
from rocm_stack.config.variant_schema import read_values
from rocm_stack.config.yaml_file import read_item
from rocm_stack.system.errors import UsageError

CONFIG_FILE = "conda_build_config.yaml"


@dataclass(frozen=True)
class Variants:
    root: Path
    targets: Mapping[str, Target]
    libraries: Mapping[str, Library]
    shared_keys: Mapping[str, str]
    version_keys: Mapping[str, Mapping[str, str]]

    @classmethod
    def load(cls, root: Path) -> "Variants":
        config = read_item(root / CONFIG_FILE)
        shared = read_values(config, root)
        files = (_read_version(path, root) for path in (root / "variants").glob("rocm-*.yaml"))
        versions = dict(sorted(files, key=lambda file: Version(file[0])))
        libraries = read_libraries(root / "variants/libraries.yaml", list(versions))
        columns = [each.kernels.origin for each in libraries.values() if each.kernels]
        targets = read_targets(root / "variants/targets.yaml", list(versions), columns)
        config["rocm_version"].require_known(versions, "has no file in variants/")
        config["gfx_target"].require_known(targets, "is not in variants/targets.yaml")
        variants = cls(root, targets, libraries, shared, versions)
        if any(each.pypi for each in libraries.values()):
            config["python_version"].require_known(variants.pythons, "is not among the `pythons`")
        return variants

    @property
    def rocm_versions(self) -> tuple[str, ...]:
        """Oldest first."""
        return tuple(self.version_keys)

    @property
    def default_rocm(self) -> str:
        return self.shared_keys["rocm_version"]

    @property
    def default_gfx(self) -> str:
        return self.shared_keys["gfx_target"]

    @property
    def default_python(self) -> str:
        return self.shared_keys.get("python_version", "")

    @property
    def pythons(self) -> list[str]:
        """Oldest first."""
        return sorted(re.findall(r"[\d.]+", self.shared_keys.get("pythons", "")), key=Version)

    @property
    def published_channel(self) -> str:
        return self.shared_keys.get("published_channel", "")

    def file_of(self, rocm: str) -> Path:
        return self.root / "variants" / f"rocm-{rocm}.yaml"

    def values(self, rocm: str) -> dict[str, str]:
        debs = (pair for library in self.libraries_of(rocm) for pair in library.debs.items())
        roles = {f"{role}_deb": package for role, package in debs}
        return {**self.shared_keys, **roles, **self.version_keys[rocm]}

    def target_keys(self, gfx: str) -> dict[str, str]:
        """What recipes know of a target."""
        target = self.targets[gfx]
        keys = {"gfx_target": gfx, "gfx_machine": f"{target.machine:#x}"}
        for column, library in self._columns().items():
            code_of = {name: t.origins.get(column, name) for name, t in self.targets.items()}
            same_code = sorted(name for name in code_of if code_of[name] == code_of[gfx])
            keys[column] = target.origins.get(column, "debian" if library.debs else "source")
            keys[column.replace("_from", "_same_code")] = " ".join(same_code)
        return keys

    def _columns(self) -> dict[str, Library]:
        """Each column of origins, with the first library that names it. Others only follow that."""
        columns: dict[str, Library] = {}
        for library in self.libraries.values():
            if library.kernels:
                columns.setdefault(library.kernels.origin, library)
        return columns

    def library_keys(self, library: Library, rocm: str) -> dict[str, str]:
        """What the recipe of any library's kernels knows of one."""
        role, values = next(iter(library.debs), None), self.values(rocm)
        # Both are missing until the row is locked.
        locked = {f"library_{key}": values.get(f"{role}_{key}") for key in ("version", "sha256")}
        keys = {"library": library.name, **locked}
        if kernels := library.kernels:
            keys |= {"library_package": kernels.package, "library_license": kernels.license}
        return {key: value for key, value in keys.items() if value}

    def compiled_for(self, gfx: str) -> list[str]:
        """The targets whose compiled code is relabelled for this one."""
        compiled = (column for column, library in self._columns().items() if not library.debs)
        return list(filter(None, map(self.targets[gfx].origins.get, compiled)))

    def libraries_of(self, rocm: str) -> list[Library]:
        return [library for library in self.libraries.values() if rocm in library.rocm]

    def targets_of(self, rocm: str) -> list[str]:
        return [name for name, target in self.targets.items() if rocm in target.rocm]

    def typical_targets(self, rocm: str) -> dict[str, str]:
        """By family. Of several that stand for one, the last that this version has."""
        targets = map(self.targets.__getitem__, self.targets_of(rocm))
        return {target.stands_for: target.name for target in targets if target.stands_for}

    def select_rocm(self, text: str | None) -> list[str]:
        known = self.rocm_versions
        return select(self.default_rocm if text is None else text, "ROCm version", known, known)

    def select_pythons(self, text: str | None) -> list[str]:
        if text is None:
            return [self.default_python]
        chosen = select(text, "Python version", self.pythons, self.pythons)
        return [python for python in self.pythons if python in chosen]

    def select_gfx(self, text: str | None, rocm: str) -> list[str]:
        return self.select_matrix(text, [rocm])[rocm]

    def select_matrix(self, text: str | None, versions: Sequence[str]) -> dict[str, list[str]]:
        """Each version's share of the targets. One that none of them has is an error."""
        built = [name for name, target in self.targets.items() if {*target.rocm} & {*versions}]
        cards = {name: target.cards for name, target in self.targets.items()}
        if text is None and self.default_gfx not in built:
            raise UsageError(
                f"ROCm {' or '.join(versions)} has no packages for {self.default_gfx}, "
                f"the gfx_target in {CONFIG_FILE}.",
                f"pass --gfx with any of: {', '.join(built)}.",
            )
        text = self.default_gfx if text is None else text
        names = select(" ".join(target_names(text, cards)) or text, "gfx target", cards, built)
        for name in names:
            if name not in built:
                others = self.targets[name].rocm
                other_version = f"pass --rocm {others[-1]}, which has it, or " if others else ""
                raise UsageError(
                    f"ROCm {' or '.join(versions)} has no packages for {name}.",
                    f"{other_version}choose from: {', '.join(built)}.",
                )
        shares = {rocm: [n for n in names if rocm in self.targets[n].rocm] for rocm in versions}
        return {rocm: share for rocm, share in shares.items() if share}

    def best_rocm(self, gfx: Collection[str | None]) -> str:
        """The version that has the most of these targets: the default, else the newest."""
        versions = [self.default_rocm, *reversed(self.rocm_versions)]
        return max(versions, key=lambda rocm: len({*gfx} & {*self.targets_of(rocm)}))


def select(text: str, kind: str, known: Collection[str], offered: Collection[str]) -> list[str]:
    choices = f"choose from: {', '.join([*offered, 'all'])}."
    names: list[str] = []
    for word in re.findall(r"[^\s,;]+", text):
        name = word.lower()
        if name != "all" and name not in known:
            longer = [each for each in known if each.startswith(name)][:4]
            close = longer or difflib.get_close_matches(name, known, n=1)
            guess = f" Did you mean {' or '.join(close)}?" if close else ""
            raise UsageError(f"Unknown {kind} '{word}'.{guess}", choices)
        names += offered if name == "all" else [name]
    if not names:
        raise UsageError(f"'{text}' names no {kind}.", choices)
    return list(dict.fromkeys(names))


def _read_version(path: Path, root: Path) -> tuple[str, dict[str, str]]:
    file = read_item(path)
    values = read_values(file, root)
    declared = file["rocm_version"]
    version = declared.text()
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)+", version):
        raise declared.error(f"is {version}, not a version such as 7.2")
    if path.name != f"rocm-{version}.yaml":
        raise declared.error(
            f"is {version}, which is not the version in the file's name",
            "correct the version or the name, or move the file out of variants/.",
        )
    return version, values
