import pytest

from tests.support.hosts import Host
from tests.support.stores import make_context


@pytest.fixture
def ctx(tmp_path):
    return make_context(tmp_path)


@pytest.fixture
def host(tmp_path):
    """The host of the store that `ctx`, or an installation in the same folder, opens."""
    with Host(tmp_path / "memory_store.db") as host:
        yield host
