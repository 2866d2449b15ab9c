"""Finding and masking secrets: by their form (`forms`), or by the words that announce them (`wording`)."""

import re
import string
from collections.abc import Iterable

from bridge.redact import forms, wording
from bridge.redact.values import Span

MASK = "[redacted]"
VERSION = 1
"""Raise it when the rules change, so that stored facts are masked again."""

# Full-width sentence marks are left alone: they show where a value ends.
_NARROW = {ord(char) + 0xFEE0: char for char in string.ascii_letters + string.digits + "#$%&*+-./=@^_~"}
_NARROW |= {0xA0: " ", 0x3000: " "}
_WIDE = re.compile("[\xa0\u3000＃-～]")
_RUN = re.compile(r"(?<![!#-&*+\--9<-~])[!#-&*+\--9<-~]{6,}(?<!\.)")


def find_secrets(text: str) -> list[str]:
    """Each secret once, as the text writes it."""
    return list(dict.fromkeys(text[start:end] for start, end in _spans(text)))


def mask(text: str, known: Iterable[str] = ()) -> str:
    """The text with its secrets, and any of the `known` ones, replaced by MASK."""
    spans = _spans(text)
    if spans:
        # A secret may be repeated without its wording. A plain word is more likely a name there.
        found = {value for start, end in spans if not (value := text[start:end]).isalpha()}
        spans += (run.span() for run in _RUN.finditer(text) if run[0] in found)
    for value in filter(None, known):
        start = text.find(value)
        while start >= 0:
            spans.append((start, start + len(value)))
            start = text.find(value, start + len(value))
    kept, position = [], 0
    for start, end in _merged(spans):
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])


def _spans(text: str) -> list[Span]:
    if _WIDE.search(text):
        text = text.translate(_NARROW)
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    spans = _merged([*forms.find(text, lowered), *wording.find(text, lowered)])
    return [(start, end) for start, end in spans if text[start:end] != MASK]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
