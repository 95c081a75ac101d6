import gc
import sys

from rocm_doctor.cli import main

code = main()
gc.freeze()  # Or Python searches every object for garbage before it exits.
sys.exit(code)
