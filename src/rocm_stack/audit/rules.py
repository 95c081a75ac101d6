"""The rules' names, and how to fix a finding of each."""

from dataclasses import dataclass

from rocm_stack.system.credentials import redact

# A rule's name and the detail; the runner adds the package and the path.
Violation = tuple[str, str]


@dataclass(frozen=True, order=True)
class Finding:
    rule: str
    package: str
    path: str
    detail: str

    def __str__(self) -> str:
        return redact(f"{self.rule}: {self.package}: {self.path}: {self.detail}")


RULES = {
    "missing-library": (
        "The dynamic loader cannot find a library that this file needs. Add the package that "
        "ships it to the recipe's run requirements, and check that the file's DT_RPATH reaches "
        "lib/ from $ORIGIN."
    ),
    "missing-symbol": (
        "No loaded library defines a symbol or symbol version that this file imports, so the "
        "load or the first call fails. Link the library that defines it, or raise the lower "
        "bound of the dependency that should."
    ),
    "outside-library": (
        "A library other than glibc's is found only outside the environment, so the package "
        "works by luck on this machine. Add the package that ships it to the run requirements, "
        "and give the file a DT_RPATH that starts with $ORIGIN."
    ),
    "undeclared-dependency": (
        "The file loads a library of a package that its own package does not depend on "
        "directly, so nothing pins that library's ABI or keeps it installed. Add the owner to "
        "the host requirements, for its run_exports, or to the run requirements."
    ),
    "runpath": (
        "DT_RUNPATH loses to LD_LIBRARY_PATH and is not inherited, so another ROCm on that "
        "variable gets mixed with ours. Link with -Wl,--disable-new-dtags, or run "
        "patchelf --force-rpath --set-rpath."
    ),
    "absolute-rpath": (
        "A search path that does not start with $ORIGIN names a fixed folder, or depends on the "
        "current one, and breaks when the environment moves. Replace it with "
        "patchelf --force-rpath --set-rpath '$ORIGIN/../lib'."
    ),
    "build-path": (
        "A text file names a folder of the build, which does not exist on a user's machine. "
        "Rewrite the path relative to the file in the build script, or leave the file out."
    ),
    "opt-rocm": (
        "A text file names /opt/rocm, so it may pick up a system ROCm instead of this "
        "environment's. Rewrite the path relative to the file."
    ),
    "own-prefix": (
        "The installer wrote the environment's absolute path into a text file, which a plain mv "
        "breaks. Find the prefix from the file's own place: ${pcfiledir} in pkg-config, "
        "CMAKE_CURRENT_LIST_DIR in CMake, and a sh launcher instead of a shebang."
    ),
    "secret": (
        "A file holds a password or a token, which everyone who gets the package could read. "
        "Keep it out of the recipe and of what the build script writes; a login for a download "
        "goes in ~/.netrc. If the package has left this machine, change the secret."
    ),
    "glibc-floor": (
        "The file needs a newer glibc than c_stdlib_version in conda_build_config.yaml promises "
        "the solver. Compile with stdlib('c') in the build requirements; for a repackaged "
        "binary, review the symbol and add it to those that are lowered."
    ),
    "libstdcxx-floor": (
        "The file needs a newer libstdc++ than GCC 12's. Another module may load the system's "
        "copy first, and then this file fails to load, which ldd cannot see. Compile against "
        "GCC 12's libstdc++; for a repackaged binary, lower the symbol and provide it."
    ),
    "executable-stack": (
        "The file asks for an executable stack, or does not say that it needs none. glibc 2.41 "
        "and SELinux refuse to dlopen it. Link with -Wl,-z,noexecstack, and keep the "
        "PT_GNU_STACK header when editing the file."
    ),
    "no-relro": (
        "The file has no PT_GNU_RELRO over its writable data, so its relocated pointers stay "
        "writable. Link with -Wl,-z,relro. When an edit needs a spare program header, link with "
        "--build-id and reuse the PT_NOTE."
    ),
    "two-owners": (
        "Two packages install the same path: the later one wins, and removing either breaks the "
        "other. Move the file to one package that both depend on, rename it, or keep the other "
        "package out with run_constraints."
    ),
    "device-code": (
        "A host binary still holds GPU code, so every user downloads it and other targets' "
        "packs cannot replace it. Split it into kernel packs in the recipe's build script."
    ),
    "missing-file": (
        "The package lists a file that is not there, or a link that leads nowhere. Reinstall the "
        "package; if that does not help, ship the link's target in it or in a dependency."
    ),
    "broken-file": (
        "The file cannot be read, parsed or loaded. Reinstall the package; if that does not "
        "help, an edit at build time damaged it, so check the file after each edit."
    ),
}
