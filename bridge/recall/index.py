"""Our full-text index: keeping it true to the facts, and asking it for fact ids."""

from itertools import chain
from sqlite3 import Connection
from threading import Event

from msgspec.json import decode

from bridge.engine.context import Context
from bridge.graph.dates import iso
from bridge.html_text import plain
from bridge.recall import periods
from bridge.recall.terms import cut
from bridge.store import queue, worker
from bridge.store.connection import transaction
from bridge.store.dated import RECORDED
from bridge.store.queue import Work
from bridge.store.sql import EACH, listed, scalar

_BATCH = 500

Source = tuple[str, str, str, str, str, str]
"""A fact's content and tags, its reading's cues as JSON, its two dates, and its text's hash."""


def update_index(ctx: Context, stop: Event | None = None) -> None:
    """Index the facts that were added, edited, read or removed since the last call."""
    worker.drain(ctx.store, {Work.INDEX: worker.Step(_index, _BATCH, locks=True)}, stop)


def _index(db: Connection, ids: list[int]) -> None:
    # Cutting takes longer than writing, so doing it with no lock held gives the host its turn.
    sources = _sources(db, ids)
    rows = {fact_id: _row(*source[:-1]) for fact_id, source in sources.items()}
    with transaction(db, write=True):
        now = _sources(db, ids)
        done = [fact_id for fact_id in ids if now.get(fact_id) == sources.get(fact_id)]
        db.executemany("DELETE FROM bridge_search WHERE rowid = ?", [(fact_id,) for fact_id in done])
        db.executemany(
            "INSERT INTO bridge_search (rowid, words, parts, cues) VALUES (?, ?, ?, ?)",
            [(fact_id, *rows[fact_id]) for fact_id in done if fact_id in rows],
        )
        db.executemany(
            "DELETE FROM bridge_embeddings WHERE fact_id = ? AND hash IS NOT ?",
            [(fact_id, now[fact_id][-1] if fact_id in now else None) for fact_id in done],
        )
        queue.drop(db, Work.INDEX, done)


def _sources(db: Connection, ids: list[int]) -> dict[int, Source]:
    rows = db.execute(
        f"""SELECT fact_id, coalesce(CAST(b.content AS TEXT), ''), coalesce(CAST(b.tags AS TEXT), ''),
                   coalesce(json_extract(reading, '$.cues'), '[]'),
                   {RECORDED}, coalesce(json_extract(reading, '$.when'), ''), hash
            FROM bridge_facts b LEFT JOIN bridge_readings USING (hash) LEFT JOIN facts f USING (fact_id)
            LEFT JOIN bridge_dates d USING (fact_id) WHERE fact_id IN {EACH}""",
        (listed(ids),),
    )
    return {row[0]: row[1:] for row in rows}


def _row(content: str, tags: str, cues: str, *dates: str) -> tuple[str, str, str]:
    words, parts = cut(f"{plain(content)}\n{tags}")
    parts += map(periods.term, filter(None, map(iso, dates)))
    return " ".join(words), " ".join(parts), " ".join(chain(*cut("\n".join(decode(cues)))))


def any_of(phrases: tuple[str, ...]) -> str:
    """An FTS5 expression. Terms hold no quotes, so nothing in a query can become syntax."""
    quoted = (f'"{phrase[:-1]}"*' if phrase.endswith("*") else f'"{phrase}"' for phrase in phrases)
    return f"({' OR '.join(quoted)})"


def matches(db: Connection, expression: str, limit: int = -1) -> list[int]:
    """The facts that match, newest first."""
    inner = "SELECT rowid AS id FROM bridge_search WHERE bridge_search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return decode(
        scalar(db, f"SELECT json_group_array(id) FROM ({inner})", expression, limit), type=list[int]
    )


def rebuild(ctx: Context) -> None:
    """FTS5 keeps the words of a deleted row until then."""
    update_index(ctx)
    with ctx.store.write() as db:
        db.execute("INSERT INTO bridge_search (bridge_search) VALUES ('rebuild')")
