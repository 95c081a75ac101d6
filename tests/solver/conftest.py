"""The whole matrix as metadata, and a user for each client."""

from dataclasses import replace

import pytest

from rocm_stack.build import plan, recipes
from rocm_stack.config.variants import Variants
from solver.clients import CLIENTS, User, install_clients
from solver.empty_packages import write_channel
from solver.forge_slice import forge_slice
from solver.recipe_records import built_records
from user import ROOT


@pytest.fixture(scope="session")
def variants():
    return Variants.load(ROOT)


@pytest.fixture(scope="session")
def rendered(variants):
    return {r: recipes.render(variants, r, variants.targets_of(r)) for r in variants.rocm_versions}


@pytest.fixture(scope="session")
def matrix(rendered, variants):
    """Records by ROCm version and name. The oldest ROCm is last, as if it were built last."""
    return {r: built_records(plan.order(rendered[r], r), variants) for r in reversed(rendered)}


@pytest.fixture(scope="session")
def rebuilt(rendered, variants):
    """ROCm 7.2 again, with the next build number."""
    raised = {"build_number": str(int(variants.values("7.2")["build_number"]) + 1)}
    packages = [replace(each, variant={**each.variant, **raised}) for each in rendered["7.2"]]
    variants = replace(variants, shared_keys={**variants.shared_keys, **raised})
    return built_records(plan.order(packages, "7.2"), variants)


@pytest.fixture(scope="session")
def forge_records(matrix):
    return forge_slice([record for records in matrix.values() for record in records.values()])


@pytest.fixture(scope="session")
def forge(tmp_path_factory, forge_records):
    """The slice, on a day when conda-forge has released the bindings before us."""
    newer = {"name": "llama-cpp-python", "version": "99", "build": "cpu_0", "build_number": 0}
    records = [*forge_records, newer | {"subdir": "linux-64", "depends": ["python"]}]
    return write_channel(tmp_path_factory.mktemp("forge") / "slice", records).as_uri()


@pytest.fixture(scope="session")
def programs():
    return install_clients()


@pytest.fixture(params=CLIENTS)
def client(request):
    return request.param


@pytest.fixture
def user(client, programs, tmp_path, forge, matrix):
    """Their channel starts with the whole matrix."""
    user = User(client, programs[client], tmp_path, forge)
    user.publish(*matrix.values())
    return user
