"""Choosing texts to be read again."""

import time
from collections.abc import Sequence
from sqlite3 import Connection

from bridge.store import facts
from bridge.store.database import Store
from bridge.store.sql import EACH, column, listed

_AT_ONCE = 5000
_GAP_SECONDS = 0.02

_HASHES = "SELECT DISTINCT hash FROM bridge_facts WHERE state != 'skipped'"


def every(db: Connection) -> list[str]:
    return column(db, _HASHES)


def chosen(db: Connection, ids: Sequence[int]) -> list[str]:
    for fact_id in ids:
        facts.require(db, fact_id)
    return column(db, f"{_HASHES} AND fact_id IN {EACH}", listed(ids))


def outdated(db: Connection, model: str, prompt: str) -> list[str]:
    """With no `model`, as when a local server chooses it, only the prompt counts."""
    others = "SELECT hash FROM bridge_readings WHERE prompt != ?1 OR ?2 NOT IN ('', model)"
    return column(db, f"{_HASHES} AND hash IN ({others})", prompt, model)


def request(store: Store, hashes: list[str]) -> None:
    for start in range(0, len(hashes), _AT_ONCE):
        with store.write() as db:
            query = "INSERT OR REPLACE INTO bridge_rereads SELECT value, NULL FROM json_each(?)"
            db.execute(query, (listed(hashes[start : start + _AT_ONCE]),))
        time.sleep(_GAP_SECONDS)
