"""Runs one library's self-test step, and prints the status of the first call that fails."""

import sys
from pathlib import Path

from rocm_doctor.selftest.hip import Hip, StepError
from rocm_doctor.selftest.libraries import known_tests

hip, (name, library) = Hip(), sys.argv[1:]
hip.load(str(next(Path(sys.prefix).glob(f"lib/{library}.so.?"))))
try:
    step = known_tests()[name].steps[0]
    print("FAULTS", step.call(hip, *step.arguments))
except StepError as error:
    print("ERROR", error.args[1])
