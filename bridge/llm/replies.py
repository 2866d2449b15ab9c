"""From a message's text to the list that we asked for, whatever the model wrapped it in."""

import json
import re
from contextlib import suppress
from typing import Any

from bridge.llm.faults import BadReply, TooLong

_THOUGHT = "(?:think|thinking|reasoning|thought|reasoning_scratchpad)"
_THOUGHT_START = re.compile(f"<{_THOUGHT}>", re.I)
_THOUGHT_END = re.compile(f"</{_THOUGHT}>", re.I)
_BARE_LIST = re.compile(r"""\[\s*\{\s*["']?id\b""")
_DECODER = json.JSONDecoder(strict=False)
_MOST_CANDIDATES = 8
_MOST_REPAIRED = 50_000


def items_in(content: str, key: str) -> list[Any]:
    try:
        with suppress(ValueError):
            if (whole := _list_in(_DECODER.decode(content), key)) is not None:
                return whole
        # A draft inside the model's thoughts is not its answer.
        answer = _THOUGHT_START.split(_THOUGHT_END.split(content)[-1])[0]
        if not answer.strip():
            raise BadReply("sent an empty reply")
        starts = re.compile(rf"""\{{\s*["']?{key}\b""")
        found = list(starts.finditer(answer)) or list(_BARE_LIST.finditer(answer))[:1]
        for match in reversed(found[-_MOST_CANDIDATES:]):
            if items := _list_in(_decoded(answer[match.start() :]), key):
                return items
    except RecursionError:
        raise BadReply("sent a reply that is nested too deeply") from None
    if re.search(rf'"{key}"\s*:\s*\[\s*\]', answer):
        return []
    raise BadReply(f'sent a reply without the JSON list "{key}"')


def _decoded(text: str) -> object:
    with suppress(ValueError):
        return _DECODER.raw_decode(text)[0]
    # Repair would close a cut-off reply too, and half a reading would pass for the whole.
    if text.count("{") > text.count("}"):
        raise TooLong("sent a reply that breaks off")
    if len(text) > _MOST_REPAIRED:
        return None
    from json_repair import loads

    with suppress(ValueError):
        return loads(text[: text.rfind("}" if text[0] == "{" else "]") + 1], skip_json_loads=True)
    return None


def _list_in(value: object, key: str) -> list[Any] | None:
    if isinstance(value, dict):
        value = [value] if "id" in value else value.get(key)
    return value if isinstance(value, list) else None
