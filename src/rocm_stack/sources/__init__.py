"""The locked sources: `fetch` downloads them, and `refresh_lock` chooses them anew.

The modules that need requests, unearth or python-debian are imported only when there is
something to download, so that a build with nothing to do starts fast.
"""

from rocm_stack.sources.exporting import export_mirror
from rocm_stack.sources.fetching import fetch, missing_bytes
from rocm_stack.sources.refreshing import refresh_lock

__all__ = ["export_mirror", "fetch", "missing_bytes", "refresh_lock"]
