"""The whole matrix as metadata, and a user for each client."""

import re
from dataclasses import replace

import pytest

from rocm_stack import index_records, recipes
from rocm_stack.variants import Variants
from solver.clients import CLIENTS, User, install_clients
from solver.empty_packages import write_channel
from solver.forge_slice import forge_slice
from user import ROOT


@pytest.fixture(scope="session")
def variants():
    return Variants.load(ROOT)


@pytest.fixture(scope="session")
def rendered(variants):
    return {r: recipes.render(variants, r, variants.targets_of(r)) for r in variants.rocm_versions}


@pytest.fixture(scope="session")
def matrix(rendered):
    """Records by ROCm version and name. The oldest ROCm is last, as if it were built last."""
    return {rocm: index_records.records(rendered[rocm], rocm) for rocm in reversed(rendered)}


@pytest.fixture(scope="session")
def rebuilt(rendered, matrix):
    """ROCm 7.2 again, with the next build number."""
    number = matrix["7.2"]["rocm-version"]["build_number"] + 1

    def renumbered(package):
        build = package.rendered["build"]
        string = re.sub(r"\d+$", str(number), build["string"])
        return replace(
            package,
            variant={**package.variant, "build_number": str(number)},
            rendered={**package.rendered, "build": {**build, "number": number, "string": string}},
        )

    return index_records.records([*map(renumbered, rendered["7.2"])], "7.2")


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
