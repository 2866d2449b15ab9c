import pytest

from bridge import Memory
from tests.support.stores import load_corpus, make_context


@pytest.fixture
def memory(tmp_path):
    return Memory(make_context(tmp_path))


@pytest.fixture(scope="session")
def homelab(tmp_path_factory):
    """The sample, read. Shared, so only for questions."""
    ctx = make_context(tmp_path_factory.mktemp("homelab"))
    load_corpus(ctx)
    return Memory(ctx)
