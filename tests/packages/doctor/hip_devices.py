"""Run on a virtual GPU: for each set of variables, the devices that HIP finds and that we expect.

A device is [PCI address, target]. With "only", HIP runs under only_devices() of those indexes.
"""

import ctypes
import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path


def print_real_devices():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    hip = ctypes.CDLL(str(min(Path(sys.prefix).glob("lib/libamdhip64.so.*"))))
    count, devices = ctypes.c_int(), []
    hip.hipGetDeviceCount(ctypes.byref(count))
    for index in range(count.value):
        address, properties = ctypes.create_string_buffer(64), ctypes.create_string_buffer(4096)
        hip.hipDeviceGetPCIBusId(address, 64, index)
        hip.hipGetDevicePropertiesR0600(properties, index)
        target = re.search(rb"gfx\w+", properties.raw[256:])[0]
        devices.append([address.value.decode(), target.decode()])
    print(json.dumps(devices))


def real(variables):
    command = [sys.executable, "-IS", __file__]
    child = subprocess.run(command, env=os.environ | variables, capture_output=True)
    return "abort" if child.returncode else json.loads(child.stdout)


def compare(variables):
    from rocm_doctor.environment import gfx_override
    from rocm_doctor.environment.installation import read_installation
    from rocm_doctor.environment.obstacles import opened
    from rocm_doctor.machine.topology import read_gpus
    from rocm_doctor.machine.variables import only_devices
    from rocm_doctor.machine.visibility import EmptyEntryError, visible

    only, gpus = variables.pop("only", None), read_gpus()
    in_use = opened(read_installation(Path(sys.prefix)), gpus)
    names = gfx_override.names_by_gpu(in_use, variables)
    try:
        expected = [
            [gpu.address, gfx_override.taken_for(gpu, names[gpu], variables)]
            for gpu in visible(in_use, variables)
        ]
    except EmptyEntryError:
        expected = []
    broken = any(not gpu.complete or (gpu.denial and gpu.denial.stops_runtime) for gpu in gpus)
    if broken or gfx_override.malformed(in_use, variables):
        expected = []
    if only:
        variables, expected = only_devices(variables, only), [expected[index] for index in only]
    return {"variables": variables, "real": real(variables), "expected": expected}


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps([compare(case) for case in json.loads(sys.argv[1])]))
    else:
        print_real_devices()
