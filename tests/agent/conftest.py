import pytest

from tests.support.installation import Installation
from tests.support.stores import teach


@pytest.fixture
def installation(tmp_path):
    """Two read facts: Gitea runs on host-a and depends on Redis."""
    installation = Installation(tmp_path / "ours")
    ctx = installation.context()
    names = {"Gitea": "service", "host-a": "server", "Redis": "service"}
    teach(ctx, "Gitea跑在host-a上，每晚备份。", names, [("Gitea", "runs_on", "host-a")])
    teach(ctx, "Gitea depends on Redis.", names, [("Gitea", "depends_on", "Redis")])
    return installation


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A Hermes home that uses Holographic."""
    home = tmp_path / "hermes"
    home.mkdir()
    (home / "config.yaml").write_text("# mine\nmemory:\n  provider: holographic  # for now\n")
    monkeypatch.setenv("HERMES_HOME", str(home))
    return home
