"""What recipes run inside a build, as `python -m helpers`.

A recipe copies this folder in as a source, so it imports nothing else of rocm_stack.
"""


class HelperError(Exception):
    """Stops the build with a message that names the cause."""
