"""Cutting text into terms, in the same way for facts and for queries.

SQLite's tokenizers take a Chinese sentence for one word and `host-a` for two, so we cut the text
ourselves and give FTS5 terms with spaces between them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bridge.names import HAN, name_key

# A class with all of HAN takes milliseconds to compile, at every start, so there is only this one.
_CHINESE_RUN = re.compile(rf"([{HAN}]+)")
_WORD = re.compile(r"[^\W_]+(?:[._@-][^\W_]+)*(?:\+\+|#(?!\w))?")
"""A word, or a compound such as a host name, a domain or an IPv4 address."""
_JOINT = re.compile(r"[._@-]")
_HUMPED = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})+", re.ASCII)
_HUMP = re.compile(r"[A-Za-z][a-z]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=.{3})(?:ie[sd]|ing|ed|(?<![su])s)$")
_LOOSE_END = re.compile(r"(?<=.{3})(?:[ey]|(?<=([^aeiouls]))\1)$")


class Terms(NamedTuple):
    words: list[str]
    """Whole words and compounds, and each pair of neighbouring Chinese characters, in the text's order."""
    parts: list[str]
    """What a looser match may use: the parts of compounds, stems, and single Chinese characters."""


def fold(text: str) -> str:
    """Without case, accents or full-width forms."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return name_key(bare)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Each word or run of Chinese, with whether it is Chinese."""
    for index, stretch in enumerate(_CHINESE_RUN.split(text)):
        if index % 2:
            yield stretch, True
        else:
            yield from ((word, False) for word in _WORD.findall(stretch))


def cut(text: str) -> Terms:
    words: list[str] = []
    parts: list[str] = []
    for word, chinese in pieces(fold(text)):
        if chinese:
            words += pairs(word)
            parts += word
            continue
        words.append(word)
        if len(inner := parts_of(word)) > 1:
            parts += inner
        elif stem(word) != word:
            parts.append(stem(word))
    for humped in _HUMPED.findall(text):
        parts += map(str.lower, _HUMP.findall(humped))
    return Terms(words, parts)


def pairs(run: str) -> list[str]:
    """Most Chinese words have two characters, and a longer one is found by its pairs."""
    return [run[start : start + 2] for start in range(len(run) - 1)] or [run]


def parts_of(word: str) -> list[str]:
    return _JOINT.split(word)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """An English word without its inflection: `stores`, `stored` and `storing` share one."""
    return _LOOSE_END.sub("", _ENDING.sub("", word)) if word.isascii() and word.isalpha() else word


def is_identifier(word: str) -> bool:
    """Whether a word is shaped like a name or a value, rather than like prose."""
    return len(word) > 2 and not word.isalpha()
