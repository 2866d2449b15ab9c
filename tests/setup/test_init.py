import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import bridge
from bridge.config import default_config_path, load_settings
from tests.support.installation import FACTS, Installation


def test_init_finds_hermes_and_forecasts_without_touching_anything(run, hermes, model, trilium):
    site = Installation(hermes)
    site.add(FACTS[:40])
    site.run("uninstall", "--yes")
    config = {
        "model": {"provider": "custom", "base_url": model.url, "default": "tiny", "api_key": "key-of-hermes"},
        "memory": {"provider": "seraph"},
        "plugins": {"seraph": {"llm_extract": True}},
    }
    (hermes / "config.yaml").write_text(json.dumps(config))
    before = site.store.read_bytes()

    said = run("init", "--trilium-url", f"{trilium.url}/etapi/", "--trilium-token", trilium.token).output
    assert "read 40 facts: about" in said and "paid for twice" in said and "To switch back" in said
    assert trilium.token not in said
    settings, path = load_settings(), default_config_path()
    assert (settings.memory.path, settings.hermes.home) == (str(site.store), str(hermes))
    assert (settings.trilium.url, settings.trilium.token) == (trilium.url, trilium.token)
    assert path.stat().st_mode & 0o777 == 0o600 and "key-of-hermes" not in path.read_text()
    assert site.store.read_bytes() == before and not trilium.writes and not model.requests
    assert "40 facts read" in run("sync").stdout


def test_a_password_is_traded_for_a_token_and_never_stored(run, trilium):
    options = ["--trilium-url", trilium.url, "--password-stdin", "--backup"]
    assert "did not accept" in run("init", *options, input="wrong\n", code=1).stderr
    assert not default_config_path().exists()
    said = run("init", *options, input=f"{trilium.password}\r\n").output
    assert trilium.password not in said + default_config_path().read_text()
    assert load_settings().trilium.token == trilium.token and trilium.backups


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        (["--trilium-token", "wrong"], 1, "refused the token"),
        ([], 2, "--trilium-token or --password-stdin"),
        (["--trilium-token", "stand-in-token", "--parent", "absent"], 1, "no note absent"),
        (["--trilium-url", "notes.example.org"], 2, "Write it like"),
        (["--store", __file__], 1, "not a SQLite database"),
        (["--hermes-home", "absent"], 2, "no Hermes home"),
    ],
)
def test_nothing_is_written_when_something_is_wrong(run, trilium, options, code, cause):
    assert cause in run("init", "--trilium-url", trilium.url, *options, code=code).output
    assert not default_config_path().exists()


def test_settings_are_replaced_only_on_request_and_then_kept(run, tmp_path):
    store = tmp_path / '记忆 #1: "a".db'
    run("init", "--language", "zh", "--store", store)
    first = default_config_path().read_text("utf-8")
    assert load_settings().memory.path == str(store)
    assert "--force" in run("init", code=2).stderr
    run("init", "--force")
    assert load_settings().language is None
    assert default_config_path().with_name("config.yaml.old").read_text("utf-8") == first


def test_on_a_terminal_it_asks_again_after_a_mistake(trilium):
    dialogue = [
        ("address", "nonsense"),
        ("address", trilium.url),
        ("ETAPI token", "wrong"),
        ("address", trilium.url),
        ("ETAPI token", ""),
        ("not stored", trilium.password),
        ("[Y/n]", ""),
    ]
    ours, theirs = pty.openpty()
    environment = {**os.environ, "PYTHONPATH": str(Path(bridge.__file__).parents[1])}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [sys.executable, "-m", "bridge", "init"]
    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as process:
        os.close(theirs)
        try:
            for question, answer in dialogue:
                screen = ""
                while question not in screen or not screen.endswith(": "):
                    screen += os.read(ours, 4096).decode()
                os.write(ours, f"{answer}\n".encode())
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
    assert load_settings().trilium.token == trilium.token and trilium.backups
