"""A folder over HTTP on the loopback address, which also takes uploads as Artifactory does."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.build.indexing import entry_of
from rocm_stack.channel import repodata


class _Handler(SimpleHTTPRequestHandler):
    def do_PUT(self):
        content = b""
        # It comes in chunks, each with its size before it and a line end after it.
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            content += chunk
        path = Path(self.translate_path(self.path))
        if len(self.server.uploads) == self.server.quota:
            return self.send_error(403)
        self.server.uploads.append(path.name)
        with TemporaryDirectory() as folder:
            file = Path(folder, entry_of(path))
            file.parent.mkdir()
            file.write_bytes(content)
            repodata.replace(path.parents[1], [file], ())
        self.send_response(201)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def served(folder, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.url, server.uploads, server.quota = (
            f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}",
            [],
            None,
        )
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
