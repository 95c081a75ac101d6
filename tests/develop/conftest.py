import pytest

from user import scratch_copy


@pytest.fixture
def scratch_dev(tmp_path, dev):
    with scratch_copy(dev, tmp_path / "env") as prefix:
        yield prefix
