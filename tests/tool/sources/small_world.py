"""A checkout, a Debian mirror and a Python index, all tiny and all on the loopback address."""

import base64
import hashlib
import io
import lzma
import random
import sys
import tarfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from rocm_stack.config.variants import Variants
from rocm_stack.sources import fetch, refresh_lock
from rocm_stack.sources.lock_file import Deb, read_lock
from rocm_stack.system.cache import Cache
from tool.sources.signing import key, keyring_deb, signed

REPOSITORY = Path(__file__).parents[3]

VARIANT = """\
# Our notes.
rocm_version:
  - "7.2"
debian_suites:
  - experimental sid
hip_deb:
  - libamdhip64-7  # the runtime
llvm_deb:
  - libllvm22
"""

_FETCH = """\
import sys
from pathlib import Path
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError
from rocm_stack.sources import fetch
from rocm_stack.config.variants import Variants
root, cache, sha256, mirror = sys.argv[1:]
try:
    fetch(Variants.load(Path(root)), Cache(Path(cache)), ["7.2"], mirror or None, [sha256])
except StackError as error:
    sys.exit(str(error))
print(sorted({"requests", "unearth"} & set(sys.modules)))
"""


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        server, path = self.server, unquote(urlsplit(self.path).path)
        server.requests.append((path, self.headers["Range"]))
        server.targets.append(self.path)
        file = server.folder / (f"{path}index.html" if path.endswith("/") else path).lstrip("/")
        login = "Basic " + base64.b64encode(server.login.encode()).decode()
        with suppress(ConnectionError):
            if server.login and self.headers["Authorization"] != login:
                self.send_error(401)
            elif not file.is_file():
                self.send_error(404)
            else:
                answer = server.faults.pop(0) if server.faults else Handler.send_file
                answer(self, file.read_bytes())

    def send_file(self, content: bytes, stop_at: int | None = None) -> None:
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.send_response(206 if start else 200)
        self.send_header("Content-Type", "text/html" if self.path.endswith("/") else "x/binary")
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start:stop_at])

    def log_message(self, format: str, *args: Any) -> None:
        pass


Fault = Callable[[Handler, bytes], None]


def busy(retry_after: str | None, status: int = 429) -> Fault:
    def refuse(handler: Handler, _: bytes) -> None:
        handler.send_response(status)
        if retry_after:
            handler.send_header("Retry-After", retry_after)
        handler.end_headers()

    return refuse


class Server(ThreadingHTTPServer):
    """Serves a folder. Each of `faults` answers one request in place of the right answer."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.login = ""
        self.faults: list[Fault] = []
        self.requests: list[tuple[str, str | None]] = []
        self.targets: list[str] = []
        self.go_on = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.001], daemon=True).start()

    def stall_at(self, offset: int) -> Fault:
        def stall(handler: Handler, content: bytes) -> None:
            handler.send_file(content, offset)
            self.go_on.wait(60)
            handler.wfile.write(content[offset:])

        return stall

    def stop(self) -> None:
        self.go_on.set()
        self.shutdown()
        self.server_close()


@dataclass
class World:
    folder: Path
    server: Server

    @property
    def root(self) -> Path:
        return self.folder / "checkout"

    @property
    def cache(self) -> Cache:
        return Cache(self.folder / "cache")

    @property
    def mirror(self) -> str:
        return f"{self.server.url}/debian"

    @property
    def variant_file(self) -> Path:
        return self.root / "variants/rocm-7.2.yaml"

    @property
    def hip(self) -> Deb:
        return read_lock(self.root).rocm["7.2"].debs["hip"]

    @property
    def served_hip(self) -> Path:
        return self.server.folder / "debian" / self.hip.path

    @property
    def cached_hip(self) -> Path:
        return self.cache.downloads / self.hip.sha256

    def has_hip(self) -> bool:
        return sha256(self.cached_hip.read_bytes()) == self.hip.sha256

    def asked(self) -> list[str]:
        """The top folder of each request, which stands for one server."""
        return [path.split("/")[1] for path, _ in self.server.requests]

    def create(self) -> None:
        write(self.root / "conda_build_config.yaml", b"rocm_version: 7.2\ngfx_target: gfx1100\n")
        write(self.variant_file, VARIANT.encode())
        row = b"gfx1100: {cards: [], machine: 0x41, rocm: '>=7.2', support: standard}"
        targets = b"format: 1\ntargets:\n  " + row
        write(self.root / "variants/targets.yaml", targets)
        write(self.root / "variants/libraries.yaml", b"format: 1\nlibraries: {}\n")
        write(
            self.root / "variants/debian-keys.yaml",
            f"format: 1\nfingerprints: {key('debian')}".encode(),
        )
        reads = (
            b"${{ hip_sha256 ~ llvm_sha256 ~ rocblas_sha256 ~ rocm_sha256 ~ z3_sha256 ~ extra }}"
        )
        write(self.root / "recipes/demo/recipe.yaml", reads)
        self.publish_suite("experimental", ("libamdhip64-7", "7.2.4-1~exp2"))
        self.publish_suite("sid", ("libamdhip64-7", "7.1.0-1"), ("libllvm22", "1:22.1.8+dfsg-3"))
        self.publish_sdist("0.3.38")

    def publish_suite(
        self,
        suite: str,
        *packages: tuple[str, str],
        day: int = 3,
        signers: tuple[str, ...] = ("debian",),
        built_for: str = "gfx1100",
        valid_until: str = "",
    ) -> None:
        archive, stanzas = self.server.folder / "debian", []
        for name, version in (*packages, ("debian-archive-keyring", "1")):
            path = f"pool/main/{name}_{version.rpartition(':')[2]}_amd64.deb"
            content = random.Random(path).randbytes(600_000)
            if name == "debian-archive-keyring":
                content = keyring_deb("debian", "stranger")
            write(archive / path, content)
            stanzas.append(
                f"Package: {name}\nVersion: {version}\nFilename: {path}\n"
                f"Size: {len(content)}\nSHA256: {sha256(content)}\n"
                f"X-Rocm-Gpu-Architecture: {built_for}\n"
            )
        index = lzma.compress("\n".join(stanzas).encode(), preset=0)
        write(archive / f"dists/{suite}/main/binary-amd64/Packages.xz", index)
        expiry = f"Valid-Until: {valid_until} 08:00:00 UTC\n" if valid_until else ""
        in_release = (
            f"Suite: {suite}\nDate: {day} Mar 2026 08:00:00 UTC\n{expiry}SHA256:\n"
            f" {sha256(index)} {len(index)} main/binary-amd64/Packages.xz\n"
        )
        write(archive / f"dists/{suite}/InRelease", signed(in_release.encode(), *signers))

    def publish_sdist(
        self, version: str, ggml: str = "0.9.5", attributes: str = "", npm_lock: str = ""
    ) -> Path:
        path = self.server.folder / f"files/llama_cpp_python-{version}.tar.gz"
        path.parent.mkdir(exist_ok=True)
        texts = {"vendor/llama.cpp/ui/apps/chat/package-lock.json": npm_lock} if npm_lock else {}
        for folder, project, number in (("", "LLAMA", "1.2.3"), ("ggml/", "GGML", ggml)):
            parts = zip(("MAJOR", "MINOR", "PATCH"), number.split("."), strict=False)
            text = "".join(f"set({project}_VERSION_{part} {n})\n" for part, n in parts)
            texts[f"vendor/llama.cpp/{folder}CMakeLists.txt"] = text
        path.write_bytes(sdist_of(texts))
        link = f"../../files/{path.name}#sha256={sha256(path.read_bytes())}"
        page = self.server.folder / "simple/llama-cpp-python/index.html"
        earlier = page.read_bytes() if page.exists() else b""
        write(page, earlier + f'<a href="{link}" {attributes}>{path.name}</a>\n'.encode())
        return path

    def lock(
        self, llama_cpp_python: str | None = None, rocm: str = "7.2", **options: Any
    ) -> list[str]:
        variants = Variants.load(self.root)
        return refresh_lock(variants, self.cache, [rocm], self.mirror, llama_cpp_python, **options)

    def fetch(self, mirror: str | None = None, **options: Any) -> None:
        fetch(Variants.load(self.root), self.cache, ["7.2"], mirror, **options)

    def fetch_hip(self, mirror: str | None = None, verify: bool = False) -> None:
        self.fetch(mirror, only=[self.hip.sha256], verify=verify)

    def fetch_sdist(self) -> Path:
        sdist = read_lock(self.root).sdist
        self.fetch(only=[sdist.sha256])
        return self.cache.downloads / f"{sdist.sha256}.tar.gz"

    def fetch_hip_command(self, mirror: str) -> list[str]:
        arguments = (self.root, self.cache.root, self.hip.sha256, mirror)
        return [sys.executable, "-c", _FETCH, *map(str, arguments)]

    def values(self) -> dict[str, str]:
        return Variants.load(self.root).values("7.2")

    def checkout(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


def sdist_of(texts: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in texts.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
