import pytest
from click.testing import CliRunner

from bridge.cli import cli


@pytest.fixture
def hermes(tmp_path, monkeypatch):
    """An empty Hermes home, which the commands will find."""
    home = tmp_path / "hermes"
    home.mkdir()
    monkeypatch.setenv("HERMES_HOME", str(home))
    return home


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command with no --config, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, code=0, input=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke
