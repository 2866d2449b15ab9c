import re
from pathlib import Path

import pytest

from bridge.config import Settings, default_config_path, load_settings, variables_in_use
from bridge.errors import SettingsError

CLEAN = "trilium:\n  url: http://127.0.0.1:8080\n  token: abc_123=\n  title: 记忆\nllm:\n  batch_size: 8\n"


@pytest.fixture
def load(tmp_path):
    def load(content: str | bytes) -> Settings:
        file = tmp_path / "config.yaml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(file)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n").rstrip(),
        f"---\n# mine\n{CLEAN}memory:\nlanguage:\n",
        CLEAN.replace("8\n", "'8'\n").replace("abc_123=", '" abc_123= "'),
        '{"trilium": {"url": "http://127.0.0.1:8080", "token": "abc_123=", "title": "记忆"},'
        ' "llm": {"batch_size": 8}}',
    ],
    ids=["bom", "utf-16", "crlf", "blanks", "empty-sections", "quoted", "json"],
)
def test_the_way_a_file_was_saved_makes_no_difference(load, saved):
    assert load(saved) == load(CLEAN)
    assert load(saved).trilium.title == "记忆"


def test_no_file_and_an_empty_file_give_the_defaults(load):
    assert not default_config_path().exists()
    assert load_settings() == load("") == load("# nothing yet\n") == Settings()


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(SettingsError, match="no settings file"):
        load_settings(tmp_path / "absent.yaml")
    with pytest.raises(SettingsError, match="Is a directory"):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("trillium:\n  url: x\n", "line 1: `trillium` is not a known key. Did you mean `trilium`?"),
        ("llm:\n  modle: x\n", "line 2: `llm.modle` is not a known key. Did you mean `model`?"),
        ("LLM:\n  model: x\n", "Did you mean `llm`?"),
        (
            "memory:\npath: x\n",
            "line 2: `path` is not a known key. Did you mean to indent it under `memory`?",
        ),
        ("trilium:\n  url: http://localhost\n", "`trilium.token` is missing. Add it, or set TRILIUM_TOKEN."),
        ("trilium:\n  url: localhost:8080\n  token: t\n", "line 2: `trilium.url` is not a web address"),
        ("llm:\n  api_key: “key”\n", "line 2: `llm.api_key` holds a character that no token has"),
        ("llm:\n  api_key: ${ABSENT}\n", "line 2: `llm.api_key` uses ${ABSENT}, which is not set"),
        ("llm:\n  batch_size: 0\n", "line 2: `llm.batch_size` is wrong"),
        ("daemon:\n  poll_seconds: .inf\n", "line 2: `daemon.poll_seconds` is wrong"),
        ("language: fr\n", "line 1: `language` must be one of: en, zh."),
        ("language: en\nlanguage: zh\n", "line 2: `language` is already set on line 1"),
        ("llm:\n\tmodel: x\n", "line 2"),
        ("memory: store.db\n", "line 1: `memory` is wrong"),
        ("- a\n- b\n", "the file is wrong"),
        ("language: 中文\n".encode("gbk"), "Save it as UTF-8"),
        ("llm: !!python/object/apply:os.getcwd []\n", "line 1"),
    ],
)
def test_a_mistake_is_named_in_one_line(load, content, message):
    with pytest.raises(SettingsError, match=re.escape(message)) as caught:
        load(content)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "line", ["token:hunter2hunter2", 'token: "hunter2hunter2', "token=hunter2hunter2: x"]
)
def test_an_error_never_quotes_a_token(load, line):
    with pytest.raises(SettingsError) as caught:
        load(f"trilium:\n  url: http://localhost\n  {line}\n  parent: root\n")
    assert "hunter2" not in str(caught.value)


def test_secrets_stay_out_of_the_repr(load):
    assert "abc_123" not in repr(load(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: " + "[" * 5000 + "]" * 5000, "nested more than 32 deep"),
        ("#" * 1_000_001, "over the limit of 1,000,000 bytes"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)),
            "more than 100,000 values",
        ),
        ("a: &a [*a]", "names no finished anchor"),
    ],
    ids=["deep", "large", "aliases", "cycle"],
)
def test_limits(load, content, message):
    with pytest.raises(SettingsError, match=message):
        load(content)


def test_text_that_looks_like_a_number_stays_as_typed(load):
    settings = load("trilium: {url: 'http://localhost', token: 0123, title: no}\nllm: {model: 3.10}")
    assert (settings.trilium.token, settings.trilium.title, settings.llm.model) == ("0123", "no", "3.10")


def test_paths_start_from_the_file_or_from_home(load, tmp_path):
    settings = load("memory: {path: data/m.db}\nbackup: {folder: ~/copies}")
    assert settings.memory.path == str(tmp_path / "data/m.db")
    assert settings.backup.folder == str(Path.home() / "copies")


def test_the_environment_fills_in_only_what_the_file_leaves_out(load, monkeypatch):
    monkeypatch.setenv("TRILIUM_URL", "http://localhost:1")
    monkeypatch.setenv("TRILIUM_TOKEN", "from-env\n")
    assert (load("").trilium.url, load("").trilium.token) == ("http://localhost:1", "from-env")
    assert load(CLEAN).trilium.token == "abc_123="


def test_a_systemd_credential_stands_for_a_variable(load, tmp_path, monkeypatch):
    (tmp_path / "MY_KEY").write_text("from-credential\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    assert load("llm:\n  api_key: ${MY_KEY}\n# ${UNUSED}").llm.api_key == "from-credential"
    names = variables_in_use(tmp_path / "config.yaml")
    assert "MY_KEY" in names
    assert "UNUSED" not in names


def test_commands_read_the_services_environment_file(load, tmp_path):
    (tmp_path / "environment").write_bytes(b'\xef\xbb\xbfTRILIUM_TOKEN="a$b="\r\n\r\n# note\r\n')
    assert load("trilium: {url: 'http://localhost'}").trilium.token == "a$b="


def test_offline_settings_need_no_secret(tmp_path):
    (tmp_path / "c.yaml").write_text("language: zh\ntrilium: {url: 'http://localhost', token: '${ABSENT}'}")
    assert load_settings(tmp_path / "c.yaml", offline=True) == Settings(language="zh")
