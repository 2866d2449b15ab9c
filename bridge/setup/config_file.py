"""The short, commented settings file that `init` writes."""

import json
import os
import tempfile
from pathlib import Path

from bridge.config import Settings
from bridge.errors import BridgeError

_TEMPLATE = """\
# Settings for seraph-bridge. docs/configuration.md lists them all; `seraph-bridge doctor` checks them.
# ${{NAME}} in a value reads the environment variable, or systemd credential, of that name.

# The SQLite file that holds the facts.
memory:
  {path}

# Whose model and keys are used. Its files are only read, and no key is copied here.
hermes:
  {home}

# Where the graph is mirrored. With no url and token there is no mirror.
trilium:
  {url}
  {token}
  {parent}  # id of the note that the mirror goes under

# An OpenAI-compatible endpoint to use instead of Hermes's model.
llm:
  {base_url}
  {model}
  {api_key}

# en or zh, for folder names, notes and profiles. Default: the language of most facts.
{language}
"""


def render(settings: Settings) -> str:
    trilium, llm = settings.trilium, settings.llm
    values_and_examples = {
        "path": (settings.memory.path, "~/.hermes/memory_store.db"),
        "home": (settings.hermes.home, "~/.hermes"),
        "url": (trilium.url if trilium else None, "http://127.0.0.1:8080"),
        "token": (trilium.token if trilium else None, "${TRILIUM_TOKEN}"),
        "parent": (trilium.parent if trilium else None, "root"),
        "base_url": (llm.base_url, "http://127.0.0.1:11434/v1"),
        "model": (llm.model, "qwen3:8b"),
        "api_key": (llm.api_key, "${SERAPH_BRIDGE_LLM_KEY}"),
        "language": (settings.language, "en"),
    }
    lines = {
        key: f"{key}: {json.dumps(value, ensure_ascii=False)}" if value else f"# {key}: {example}"
        for key, (value, example) in values_and_examples.items()
    }
    return _TEMPLATE.format_map(lines)


def write(path: Path, settings: Settings) -> Path | None:
    """For its owner's eyes only. Returns where the file that it replaces was kept."""
    earlier = path.with_name(f"{path.name}.old") if path.is_file() else None
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if earlier:
            _replace(earlier, path.read_bytes())
        _replace(path.resolve(), render(settings).encode())
    except OSError as error:
        raise BridgeError(
            f"Cannot write {path}: {error.strerror}; name another file with --config."
        ) from None
    return earlier


def _replace(path: Path, data: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
