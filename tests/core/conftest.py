import pytest

from bridge.llm import client
from tests.support.fake_model import FakeModel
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


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", 0)
    with FakeModel() as model:
        yield model
