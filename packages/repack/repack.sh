#!/bin/sh
# The build environment's Python, whichever comes first on PATH.
exec "${0%/*}/python" -I -m repack "$@"
