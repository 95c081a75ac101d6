"""The package that the doctor names exists."""

import pytest

from rocm_doctor.environment.detect import check_gpus
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.manifest import Manifest
from rocm_doctor.machine.host import Host
from rocm_doctor.machine.topology import Gpu


@pytest.mark.parametrize(
    ("target", "runtime", "fix"),
    [
        ("gfx1031", "7.2.4", "conda install rocm-gfx1031"),
        ("gfx803", "6.4.3", "conda install rocm-gfx803"),
        ("gfx803", "7.2.4", "rocm-gfx803 rocm-version=6.4"),
        ("gfx1201", "6.4.3", "rocm-gfx1201 rocm-version=7.2"),
        ("gfx701", "7.2.4", "has kernels for gfx701"),
    ],
)
def test_the_fix_names_a_version_that_has_the_target(tmp_path, target, runtime, fix):
    manifest = Manifest("rocr-runtime", runtime, (), (), None, ())
    installation = Installation(tmp_path, {manifest.package: manifest}, {})
    _, finding = check_gpus(installation, [Gpu(1, target, None)], {}, Host())
    assert fix in finding.fix
