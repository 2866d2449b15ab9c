"""The time that a query asks about, as terms of the index. No I/O.

A fact's dates are indexed as `#2026-03-02`, which no word can be, so a month or a year is a prefix.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from bridge.graph.dates import iso

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_NUMERALS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, *(month[:3] for month in _MONTHS), "sept"])
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SHIFTS = {"last": -1, "this": 0, "next": 1, "上": -1, "去": -1, "这": 0, "本": 0, "今": 0, "下": 1, "明": 1}
_DAYS = {
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    "前天": -2,
    "昨天": -1,
    "昨晚": -1,
    "明天": 1,
    "后天": 2,
}
"""Not "today", which mostly asks how things stand."""
_LATE = range(3)
"""What happened on a day is often told a day or two after it."""

# The fuller forms come first. "May" and "march" are words too, so a month needs a number or a preposition.
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        rf"(?<![\w.-]){_YEAR}(?P<joint>[-/])(?P<month>\d\d?)(?:(?P=joint)(?P<day>\d\d?))?(?![\w-]|\.\d)",
        rf"\b{_DAY}(?: of)? (?P<month>{_MONTH})\b\.?(?:,? {_YEAR}\b)?",
        rf"\b(?P<month>{_MONTH})\.? (?:of )?{_YEAR}\b",
        rf"\b(?P<month>{_MONTH})\.? {_DAY}\b(?:,? {_YEAR}\b)?",
        rf"\b(?:in|during|last|this|next) (?P<month>{_MONTH})\b",
        rf"(?:{_YEAR} ?年|(?P<shift>[去今明])年)? ?(?<!\d)(?P<month>\d\d?|十[一二]?|[一二三四五六七八九]) ?月"
        r"(?: ?(?P<day>\d\d?) ?[日号])?",
        rf"\b(?:in|during|of) {_YEAR}\b(?![-.]\w)",
        rf"(?<!\d){_YEAR} ?年",
        r"\b(?P<shift>last|this|next) (?P<unit>week|month|year)(?:end)?\b",
        r"(?P<shift>[上这本下])个?(?P<unit>月|周|星期|礼拜)",
        r"(?P<shift>[去今明])(?P<unit>年)",
        rf"(?P<named>{'|'.join(_DAYS)})",
    )
]


class Period(NamedTuple):
    text: str
    """As the query has it."""
    starts: tuple[str, ...]
    """How the terms of its dates start."""


def term(day: str) -> str:
    return f"#{day}"


def period_in(folded: str, today: date) -> Period | None:
    for match in (match for form in _FORMS for match in form.finditer(folded)):
        if dates := tuple(filter(None, map(iso, _dates(match.groupdict(), today)))):
            if match.groupdict().get("day"):
                dates = tuple(
                    str(date.fromisoformat(day) + timedelta(late)) for day in dates for late in _LATE
                )
            return Period(match[0].strip(), tuple(map(term, dates)))
    return None


def _dates(said: dict[str, str | None], today: date) -> Iterator[str]:
    shift, unit = _SHIFTS.get(said.get("shift") or ""), said.get("unit")
    if named := said.get("named"):
        yield str(today + timedelta(_DAYS[named]))
    elif shift is not None and unit in ("month", "月"):
        year, month = divmod(today.year * 12 + today.month - 1 + shift, 12)
        yield f"{year}-{month + 1}"
    elif shift is not None and unit not in (None, "year", "年"):
        yield from (str(today + timedelta(7 * shift - today.weekday() + day)) for day in range(7))
    else:
        # With no year, it may be just past or still to come.
        near = [today.year + each for each in ((-1, 0, 1) if shift is None else (shift,))]
        rest = [str(part) for part in (_month(said.get("month")), said.get("day")) if part]
        yield from ("-".join([str(year), *rest]) for year in ([said["year"]] if said.get("year") else near))


def _month(word: str | None) -> int | str | None:
    if word in _NUMERALS:
        return _NUMERALS.index(word) + 1
    return next((number for number, name in enumerate(_MONTHS, 1) if word and name.startswith(word)), word)
