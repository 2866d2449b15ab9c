"""Masking with a memory: a secret that one fact gave away is masked in every other text too."""

import re
from sqlite3 import Connection

from bridge import redact
from bridge.graph.sources import Source
from bridge.store import queue
from bridge.store.queue import Work
from bridge.store.sql import EACH, column, listed, scalar

_HEAD = 8
_RUN = re.compile(rf"[!-~]{{{_HEAD},}}")
_START = re.compile(rf"(?<![A-Za-z0-9])(?=([!-~]{{{_HEAD}}}))")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+")
_FEW = 20


def remember(db: Connection, fact_id: int, text: str) -> None:
    """Note a fact's secrets. A short one, or a plain word such as `postgres`, would mask innocent text."""
    db.execute("DELETE FROM bridge_secrets WHERE fact_id = ?", (fact_id,))
    for value in redact.find_secrets(text):
        if _RUN.match(value) and not _PLAIN_WORD.fullmatch(value):
            if not scalar(
                db, "SELECT 1 FROM bridge_secrets WHERE head = ? AND value = ?", value[:_HEAD], value
            ):
                queue.push(db, Work.SPREAD_SECRET, [value])
            db.execute(
                "INSERT OR IGNORE INTO bridge_secrets VALUES (?, ?, ?)", (value[:_HEAD], value, fact_id)
            )


def mask_known(db: Connection, text: str) -> str:
    heads = _START.findall(text)
    query = f"SELECT DISTINCT value FROM bridge_secrets WHERE head IN {EACH}"
    return redact.mask(text, column(db, query, listed(heads)) if heads else ())


def beside(db: Connection, entity_id: int) -> list[str]:
    """The secrets in the facts that the host linked to an entity: it may have quoted even a short one."""
    return _in_facts(db, "fact_entities", "entity_id", entity_id)


def near(db: Connection, key: str) -> list[str]:
    """The same by name, which still works once the entity's links are gone."""
    return _in_facts(db, "bridge_host_names", "key", key)


def _in_facts(db: Connection, links: str, field: str, value: int | str) -> list[str]:
    query = f"""SELECT CAST(content AS TEXT) FROM {links} JOIN bridge_facts USING (fact_id)
                WHERE {field} = ? AND instr(text, ?) LIMIT 200"""
    contents = column(db, query, value, redact.MASK)
    return [secret for content in contents for secret in redact.find_secrets(content)]


def spread(db: Connection, values: list[str]) -> None:
    """Look again at the facts and curated names that may hold a newly learnt secret in the open."""
    if len(values) > _FEW:  # one pass over everything then beats one search for each
        queue.take(db, Work.SPREAD_SECRET)
        values = [""]
    curated = "SELECT entity_id + ? FROM bridge_curation WHERE instr(name || aliases, ?)"
    for value in values:
        queue.push_selected(db, Work.SEE_FACT, "SELECT fact_id FROM bridge_facts WHERE instr(text, ?)", value)
        queue.push_selected(db, Work.WEIGH, curated, Source.CURATED_ENTITY.id(0), value)
