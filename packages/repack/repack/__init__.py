"""Makes conda packages of Debian's binaries, and of HIP libraries kernel packages by target."""


class RepackError(Exception):
    """Stops the build with a message that names the cause."""
