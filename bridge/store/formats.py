"""Recognising a store, and giving it our tables."""

import os
import sqlite3
from pathlib import Path
from sqlite3 import Connection

from bridge.errors import StoreError
from bridge.store.sql import columns_of, encode, get_meta, scalar, set_meta

FORMAT = 1

_SCHEMA = Path(__file__).with_name("schema")
_HOST_COLUMNS = {
    "facts": {"fact_id", "content", "category", "tags", "trust_score", "helpful_count", "hrr_vector"},
    "entities": {"entity_id", "name", "entity_type", "aliases"},
    "fact_entities": {"fact_id", "entity_id"},
}


def is_blank(db: Connection) -> bool:
    return scalar(db, "SELECT 1 FROM sqlite_master LIMIT 1") is None


def version(db: Connection, path: Path) -> int:
    """The format of our tables, or 0 if they are absent. Refuses a file that we must not touch."""
    if scalar(db, "SELECT 1 FROM sqlite_master WHERE name = 'bridge_meta'"):
        found = get_meta(db, "format")
        if not isinstance(found, int) or found > FORMAT:
            raise StoreError(
                f"The store {path} has format {found}, newer than this release's {FORMAT}; "
                "upgrade seraph-bridge."
            )
        return found
    for table, needed in _HOST_COLUMNS.items():
        if not needed <= set(columns_of(db, table)) and not is_blank(db):
            raise StoreError(
                f"{path} is not a memory store: it has no `{table}` table of Holographic's or Seraph's; "
                "set memory.path to Hermes's memory_store.db."
            )
    return 0


def upgrade(db: Connection, path: Path) -> None:
    """Bring the file to the current format, inside the caller's transaction."""
    if version(db, path) == FORMAT:
        return  # another process got there first
    if is_blank(db):
        _run(db, _SCHEMA / "host.sql")
    for script in sorted(_SCHEMA.glob("bridge_*.sql")):
        _run(db, script)
    set_meta(db, "format", FORMAT)
    set_meta(db, "store_id", os.urandom(8).hex())

    # What is here now is the host's original work, which the first clean-up must be able to give back.
    for table, key in (("facts", "fact_id"), ("entities", "entity_id"), ("entity_relations", "relation_id")):
        set_meta(db, f"last_original_{table}", scalar(db, f"SELECT coalesce(max({key}), 0) FROM {table}"))
    set_meta(db, "cleanup_open", 1)
    set_meta(db, "types_at_first", encode(host_type_counts(db)))


def host_type_counts(db: Connection) -> dict[str, int]:
    query = (
        "SELECT coalesce(nullif(CAST(entity_type AS TEXT), ''), 'unknown'), count(*) FROM entities GROUP BY 1"
    )
    return dict(db.execute(query))


def _run(db: Connection, script: Path) -> None:
    # executescript would commit, and the tables must arrive together or not at all.
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
