"""Ids for the sources of evidence that are not facts.

They are negative, so they share the facts' tables and sort before every fact.
"""

from enum import IntEnum

_BAND = 10**12


class Source(IntEnum):
    CURATED_ENTITY = -3
    CURATED_RELATION = -2
    DECISION = -1
    FACT = 0

    def id(self, number: int) -> int:
        return self * _BAND + number


def source_of(source_id: int) -> tuple[Source, int]:
    """The kind of source, and its own row id."""
    band, number = divmod(source_id, _BAND)
    return (Source(band), number) if band < 0 else (Source.FACT, source_id)
