import pytest
import yaml

from bridge import BridgeError
from bridge.agent import install
from tests.support.installation import Installation, files_in


def test_switching_there_and_back_leaves_the_home_as_it_was(home):
    before = files_in(home)
    assert install.install(home, None) == install.install(home, None) == "holographic"
    assert (home / "config.yaml").read_text() == "# mine\nmemory:\n  provider: seraph-bridge  # for now\n"
    assert install.uninstall(home) == install.uninstall(home) == "holographic"
    assert files_in(home) == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "model: 通义  # no newline at the end",
        "memory:\nmodel: x\n",
        "memory: {}\n",
        "memory: {limit: 3}\n",
        "model: 通义\r\nmemory:\r\n    limit: 3\r\n",
        "memory:\n  provider:\n  limit: 3\n",
        "model: {provider: x}\nmemory:\n  provider: 'seraph'\n",
        "\ufeffmemory:\n  provider: seraph\n",
    ],
)
def test_only_the_provider_changes_whatever_the_layout(home, text):
    config = home / "config.yaml"
    config.write_bytes(text.encode())
    before = yaml.safe_load(text) or {}
    memory = before.get("memory") or {}
    install.install(home, None)
    assert yaml.safe_load(config.read_bytes()) == before | {"memory": memory | {"provider": "seraph-bridge"}}
    assert install.uninstall(home) == (memory.get("provider") or "")


def test_a_layout_that_cannot_be_edited_is_left_alone(home):
    (home / "config.yaml").write_text("other: &shared {provider: seraph}\nmemory: *shared\n")
    before = files_in(home)
    with pytest.raises(BridgeError, match="cannot be edited safely"):
        install.install(home, None)
    assert files_in(home) == before


def test_a_linked_config_stays_a_link_and_keeps_its_mode(home, tmp_path):
    real = (home / "config.yaml").rename(tmp_path / "dotfile.yaml")
    real.chmod(0o640)
    (home / "config.yaml").symlink_to(real)
    install.install(home, None)
    assert "seraph-bridge" in real.read_text() and real.stat().st_mode & 0o777 == 0o640


def test_a_provider_chosen_since_is_kept(home):
    install.install(home, None)
    (home / "config.yaml").write_text("memory: {provider: honcho}\n")
    assert install.uninstall(home) == "honcho"
    assert not (home / "plugins/seraph-bridge").exists()


def test_a_stale_plugin_is_reported(home):
    install.install(home, None)
    assert install.problem(home) is None
    (home / "plugins/seraph-bridge/tools.json").write_text("[]")
    assert "another release" in install.problem(home)


def test_without_hermes_it_says_so(tmp_path):
    assert "Hermes was not found" in Installation(tmp_path).run("provider", "install", code=2).stderr
