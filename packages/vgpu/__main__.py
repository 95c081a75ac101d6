"""Makes libexec/rocm-vgpu a folder that Python can run."""

import sys
from pathlib import Path

from rocm_vgpu.cli import main

sys.exit(main(sys.argv[1:], Path(__file__).absolute().parent))
