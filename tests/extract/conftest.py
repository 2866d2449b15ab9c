import pytest

from bridge.llm import client
from tests.support.fake_model import FakeModel


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", 0)
    with FakeModel() as model:
        yield model
