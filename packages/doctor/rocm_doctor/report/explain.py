"""Why a program in this environment gets no GPU, found without starting HIP."""

from collections.abc import Mapping, Sequence

from rocm_doctor.environment import detect
from rocm_doctor.environment.foreign import check_preloads
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.kernel_files import check_files
from rocm_doctor.environment.linkage import check_linkage
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.results import Result, findings
from rocm_doctor.selftest.runner import lacks

CHECK = "explain"


def explain(
    installation: Installation, gpus: Sequence[Gpu], variables: Mapping[str, str]
) -> list[Result]:
    if reasons := detect.explain(installation, gpus, variables):
        return reasons
    usable = [gpu for gpu in gpus if not detect.obstacle(CHECK, installation, gpu, gpus, variables)]
    targets = dict.fromkeys(str(gpu.target) for gpu in usable)
    manifests = [m for m in installation.manifests.values() if m.gfx is None or m.gfx in targets]
    results = [
        *installation.unreadable.values(),
        # The program may not use the other libraries that lack kernels.
        *(lack for lack in lacks(installation, targets) if lack.status == "failed"),
        *check_files(installation.prefix, manifests, sizes_only=True),
        *(r for r in check_preloads(installation, variables) if r.id == "rocm-replaced"),
    ]
    # The slowest check runs only if it is needed.
    libraries = [m for m in manifests if m.library or m.package == "hip-runtime-amd"]
    return findings(results) or findings(check_linkage(installation, libraries))
