"""The commands that build scripts call. Paths and patterns are relative to $PREFIX."""

import argparse
import os
import sys
from pathlib import Path

from repack import (
    RepackError,
    comgr_cache,
    debian,
    floors,
    hipblaslt,
    kernel_pack,
    llvm_hoisting,
    notice,
    pci_ids,
    private_libraries,
    repackage,
    self_test,
    split,
    tensile,
    tensile_grids,
    texts,
)
from repack.assertions import drop_assertions
from repack.compact import compact
from repack.elf import Elf
from repack.linking import add_needed, patchelf, redirect_imports, search_lib, weaken_imports
from repack.relabel import Relabel
from repack.row import read_kernels, read_row


def _add_target(command: argparse.ArgumentParser) -> None:
    command.add_argument("--gfx", required=True)
    command.add_argument("--relabel", metavar="GFX", help="take the code of this target")
    command.add_argument("--machine", type=lambda text: int(text, 0), help="the ELF byte of --gfx")


def _relabel(args: argparse.Namespace) -> Relabel | None:
    return Relabel(args.relabel, args.gfx, args.machine) if args.relabel else None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="repack", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("repackage", help="install the sources' debs, made relocatable")
    command.add_argument("--only", nargs="+", default=[], metavar="PATTERN")
    command.add_argument("--skip", nargs="+", default=[], metavar="PATTERN")

    command = commands.add_parser("unpack", help="unpack the sources' debs into a folder, unedited")
    command.add_argument("folder", type=Path)
    command.add_argument("--only", nargs="+", default=[], metavar="PATTERN")

    command = commands.add_parser("private-llvm", help="rename the LLVM that comgr links to")
    command.add_argument("library")

    command = commands.add_parser("private-libelf", help="rename the libelf that ROCR links to")
    command.add_argument("library")

    command = commands.add_parser("private-fmt", help="rename the fmt that rocSOLVER links to")
    command.add_argument("library")

    command = commands.add_parser("stand-in", help="replace one import")
    command.add_argument("library")
    command.add_argument("symbol")
    command.add_argument("replacement", help="a function of rocm-compat")

    command = commands.add_parser("weaken", help="let a library load without some imports")
    command.add_argument("library")
    command.add_argument("symbols", metavar="PATTERN")
    command.add_argument("--unlink", metavar="SONAME", help="and without the library that has them")

    command = commands.add_parser("bind-to-ours", help="keep a library from using another ROCm")
    command.add_argument("library")

    command = commands.add_parser("compact", help="after the last edit, remove what they left")
    command.add_argument("library")

    command = commands.add_parser("headers", help="unpack a package's headers, to compile with")
    command.add_argument("deb", type=Path)
    command.add_argument("folder", type=Path)

    commands.add_parser("licenses", help="install the licence texts of base-files")

    command = commands.add_parser("guard", help="have a library call another as it loads")
    command.add_argument("library")
    command.add_argument("guard", help="the soname of a file beside it")
    command.add_argument("function", help="which must pass the call on to rocm-compat")

    command = commands.add_parser("own-hip", help="have a library open the HIP beside it")
    command.add_argument("library")

    command = commands.add_parser("ignore", help="keep a library from reading some variables")
    command.add_argument("library")
    command.add_argument("variables", nargs="+")

    command = commands.add_parser("silence-leaks", help="remove ROCR's warnings at exit")
    command.add_argument("library")

    command = commands.add_parser("drop-assertions", help="go on after these, as AMD's build does")
    command.add_argument("library")
    command.add_argument("texts", nargs="+")

    command = commands.add_parser("cache-key", help="have comgr 7.0 tell compressed bundles apart")
    command.add_argument("library")

    command = commands.add_parser("no-hoisting", help="keep comgr's LLVM 22 from a miscompile")
    command.add_argument("library", help="LLVM")
    command.add_argument("comgr")

    command = commands.add_parser("pci-ids", help="copy out ROCR's table of PCI ids")
    command.add_argument("library")

    command = commands.add_parser("split", help="cut the device code out of a library")
    command.add_argument("library")
    command.add_argument("--source-id", required=True, help="such as the source's sha256")
    command.add_argument("--tensile", action="store_true", help="it has Tensile inside")
    command.add_argument(
        "--alone", action="store_true", help="its errors name its own kernels, and no metapackage"
    )
    command.add_argument(
        "--stand-in",
        nargs=2,
        action="append",
        default=[],
        metavar=("IMPORT", "FUNCTION"),
        help="point one more import at the loader",
    )

    command = commands.add_parser("hipblaslt", help="have the loader check hipBLASLt's files")
    command.add_argument("library")
    command.add_argument("row", type=Path, help="its library.json")

    command = commands.add_parser("pack", help="write one target's pack for a split library")
    command.add_argument("library")
    command.add_argument("device_code", nargs="+", type=Path, help="in link order")
    command.add_argument("--source-id", required=True)
    command.add_argument(
        "--same-code", default="", metavar="TARGETS", help="all that get this code, with spaces"
    )
    _add_target(command)

    command = commands.add_parser("tensile", help="install one target's Tensile files")
    command.add_argument("folder", type=Path, help="where they were unpacked")
    _add_target(command)

    commands.add_parser("limit-fallbacks", help="keep Tensile's untuned kernels within their grids")

    command = commands.add_parser("self-test", help="add the manifest and post-link script")
    for option, meaning in (
        ("--binaries", "programs and libraries whose dependencies the doctor resolves"),
        ("--dlopen", "libraries that those open by name"),
        ("--files", "files that are checked against their checksums"),
    ):
        command.add_argument(option, nargs="+", default=[], metavar="PATTERN", help=meaning)
    command.add_argument("--gfx", help="the target, for a package of kernels")
    return parser


def _the_library(prefix: Path, pattern: str) -> Path:
    found = {path.resolve() for path in prefix.glob(pattern)}
    if len(found) != 1:
        raise RepackError(f"{pattern} must match one library, and matches {len(found)}")
    return found.pop()


def _run(args: argparse.Namespace, prefix: Path) -> list[str]:
    """Returns the edits made to Debian's files."""
    match args.command:
        case "repackage":
            files = repackage.unpack(prefix, args.only, args.skip)
            return list(repackage.relocate(files, prefix))
        case "unpack":
            repackage.unpack(args.folder, args.only, [])
            return []
        case "headers":
            debian.unpack(args.deb, args.folder, lambda path: path.startswith("include/"))
            return []
        case "licenses":
            repackage.install_common_licenses(prefix)
            return []
        case "tensile":
            return list(tensile.install(args.folder, prefix, args.gfx, _relabel(args)))
        case "limit-fallbacks":
            return tensile_grids.limit_fallbacks(prefix)
        case "self-test":
            self_test.add_self_test(
                prefix,
                os.environ["PKG_NAME"],
                os.environ["PKG_VERSION"],
                binaries=args.binaries,
                dlopen=args.dlopen,
                files=args.files,
                gfx=args.gfx,
                library=read_row(),
            )
            return []
    library = _the_library(prefix, args.library)
    match args.command:
        case "private-llvm":
            return private_libraries.privatize_llvm(library)
        case "private-libelf":
            return private_libraries.privatize_libelf(library)
        case "private-fmt":
            return private_libraries.privatize_fmt(library)
        case "stand-in":
            floors.stand_in(library, args.symbol, args.replacement)
            return [f"{library.name}: the import of {args.symbol} binds to {args.replacement}"]
        case "weaken":
            weaken_imports(library, args.symbols)
            edits = [f"{library.name}: the imports {args.symbols} are weak"]
            if args.unlink:
                patchelf(library, "--remove-needed", args.unlink)
                edits.append(f"{library.name}: does not link to {args.unlink}")
            return edits
        case "bind-to-ours":
            floors.bind_to_ours(library)
            return []
        case "compact":
            elf = Elf.read(library)
            compact(elf)
            elf.write(library)
            return []
        case "guard":
            search_lib(library.with_name(args.guard), prefix)
            redirect_imports(library, {floors.ON_LOAD: args.function})
            add_needed(library, args.guard)
            return [f"{library.name}: calls {args.guard} as it loads"]
        case "own-hip":
            return texts.open_own_hip(library, _the_library(prefix, "lib/libamdhip64.so.*"))
        case "ignore":
            return texts.ignore_variables(library, args.variables)
        case "cache-key":
            return comgr_cache.key_by_whole_header(library)
        case "no-hoisting":
            return llvm_hoisting.switch_off(library, _the_library(prefix, args.comgr))
        case "silence-leaks":
            return texts.silence_leak_warnings(library)
        case "drop-assertions":
            return drop_assertions(library, args.texts)
        case "pci-ids":
            return pci_ids.write(library)
        case "split":
            kernels = read_kernels()
            package, install = kernels["package"], kernels["package" if args.alone else "install"]
            stand_ins = (tensile.REDIRECTS if args.tensile else {}) | dict(args.stand_in)
            shared = f"{package}-common" if args.tensile else ""
            return split.split(library, prefix, package, install, args.source_id, stand_ins, shared)
        case "hipblaslt":
            return hipblaslt.guard(library, prefix, read_kernels(args.row)["lacking"])
        case _:
            code, relabel = args.device_code, _relabel(args)
            pack = kernel_pack.write_pack(
                library, prefix, args.gfx, args.source_id, code, relabel, args.same_code.split()
            )
            what = relabel or f"{args.gfx} code"
            return [f"{pack.name}: from {library.name}, its {what}, without debug information"]


def main() -> None:
    args = _parser().parse_args()
    try:
        notice.record(_run(args, Path(os.environ["PREFIX"])))
    except RepackError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
