"""Started by the launchers, with the program's name and the environment's path."""

import os
import signal
import sys
from pathlib import Path

from hip_driver import UsageError, hipcc, hipconfig

program, prefix, *arguments = sys.argv[1:]
# Python ignores it, and the compiler would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
try:
    {"hipcc": hipcc.main, "hipconfig": hipconfig.main}[program](Path(prefix), arguments, os.environ)
except UsageError as error:
    print(f"{program}: {error}", file=sys.stderr)
    sys.exit(2)
