"""Cutting text into terms, in the same way for facts and for queries.

SQLite's tokenizers take a Chinese sentence for one word and `host-a` for two, so we cut the text
ourselves and give FTS5 terms with spaces between them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from bridge.names import UNSPACED, name_key
from bridge.recall.irregular import IRREGULAR

# So large a class takes milliseconds to compile, at every start, so there is only this one.
_UNSPACED_RUN = re.compile(rf"([{UNSPACED}]+)")
_LETTERS = r"(?:[^\W_]|[\u0900-\u0963\u0971-\u0dff])+"  # India's vowel signs are no letters to `re`
_WORD = re.compile(rf"{_LETTERS}(?:[._@-]{_LETTERS})*(?:\+\+|#(?!\w))?")
"""A word, or a compound such as a host name, a domain or an IPv4 address."""
_JOINT = re.compile(r"[._@-]")
_HUMPED = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})+", re.ASCII)
_HUMP = re.compile(r"[A-Za-z][a-z]+")
# Accents on Latin and Greek letters, and the optional vowel marks of Hebrew and Arabic. й is a letter.
_ACCENTS = re.compile("(?<=[A-Za-z\u0391-\u03c9])[\u0300-\u036f]+|[\u05b0-\u05bd\u064b-\u0652]")
_SNOWBALL = {
    "LATIN": "english",
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
}
_ALSO_IN_LATIN = ("french", "german", "italian", "portuguese", "spanish")
_SHORTEST_ROOT = 4

ENGLISH_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a about again all also am an and any anything are as at be been being both but by can could
        currently d did do does doing done each else for from get gets getting got had has have he hello
        her here hey hi him his how i if in into is it its just know let ll m many me mine more much my
        myself no not now of ok okay on one ones or our out please re remember remind s she should show so
        some something still t tell than thank thanks that the their them then there these they thing
        things this those to too up us ve very was we were what when where which while who whom whose why
        will with would yes you your""",
    )
)

CHINESE_FILLERS = re.compile(
    "什么时候|为什么|是不是|有没有|怎么样|告诉我|什么|怎么|怎样|如何|多少|多久|哪[里儿个些台家种边一]?|是否|现在|目前"
    "|一下|一个|[这那][个些台里]|我们|你们|他们|请问|帮我|可以|知道|记得|你好|谢谢|好的|还是|以及|东西|[谁啥吗呢吧呀啊]"
)

PARTICLES = frozenset("的了是在和与或都也还又就把被给从到上里有我你他她它这那个些着过么几")
"""These also occur inside words (在线, 上传), so they weaken a pair of characters instead of removing it."""


class Terms(NamedTuple):
    words: list[str]
    """Whole words and compounds, and each pair of neighbouring Chinese characters, in the text's order."""
    parts: list[str]
    """What a looser match may use: the parts of compounds, stems, and single Chinese characters."""


def fold(text: str) -> str:
    """Without case, accents or full-width forms, and in Simplified characters."""
    if text.isascii():
        return name_key(text)
    bare = name_key(_ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    return _UNSPACED_RUN.sub(lambda run: _simplifier()(run[0]), bare)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Each word, or run of a script without spaces, with whether it is such a run."""
    for index, stretch in enumerate(_UNSPACED_RUN.split(text)):
        if index % 2:
            yield stretch, True
        else:
            yield from ((word, False) for word in _WORD.findall(stretch))


def cut(text: str) -> Terms:
    words: list[str] = []
    parts: list[str] = []
    for word, unspaced in pieces(fold(text)):
        if unspaced:
            words += pairs(word)
            parts += filter(is_ideograph, word)
            continue
        words.append(word)
        if len(inner := parts_of(word)) > 1:
            parts += inner
        parts += (stem(part) for part in inner if stem(part) != part)
    for humped in _HUMPED.findall(text):
        parts += map(str.lower, _HUMP.findall(humped))
    return Terms(words, parts)


def is_ideograph(character: str) -> bool:
    """Whether it means something alone, as a letter of Thai or a syllable of Korean does not."""
    return "\u3400" <= character <= "\u9fff" or character >= "\U00020000"


def pairs(run: str) -> list[str]:
    """Most Chinese words have two characters, and a longer one is found by its pairs."""
    return [run[start : start + 2] for start in range(len(run) - 1)] or [run]


def parts_of(word: str) -> list[str]:
    return _JOINT.split(word)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A word without its inflection, by the rules of its script's commonest language."""
    word = IRREGULAR.get(word, word)
    language = _SNOWBALL.get(unicodedata.name(word[0], "").partition(" ")[0]) if word else None
    # A stemmer may not be shared between threads, and costs next to nothing to make.
    return (Stemmer(language, 0).stemWord(word) or word) if language else word


def root(word: str) -> str:
    """How a word's other forms start, in whichever language of Latin letters it is; empty if too short."""
    stems = (
        word.removesuffix("s"),
        stem(word),
        *(Stemmer(language, 0).stemWord(word) for language in _ALSO_IN_LATIN),
    )
    least = max(_SHORTEST_ROOT, len(word) - 3)
    return min((each for each in stems if len(each) >= least and word.startswith(each)), key=len, default="")


def is_identifier(word: str) -> bool:
    """Whether a word is shaped like a name or a value, rather than like prose."""
    return len(word) > 2 and word.isascii() and not word.isalpha()
