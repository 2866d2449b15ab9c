"""The facts about one entity, or about several at once: exact, from the links."""

from collections.abc import Sequence
from sqlite3 import Connection

from bridge.core.lookup import find_entity
from bridge.errors import UsageError
from bridge.names import name_key, occurs
from bridge.recall.clues import phrase
from bridge.recall.hits import Hit, hits_of
from bridge.recall.index import any_of, matches
from bridge.store import views
from bridge.store.sql import EACH, listed, scalar

_MOST_NAMES = 20


def facts_about(db: Connection, names: Sequence[str], limit: int, category: str | None = None) -> list[Hit]:
    """The facts that concern all the names: the most trusted first, then the newest."""
    if not 0 < len(names) <= _MOST_NAMES:
        raise UsageError(f"Give between 1 and {_MOST_NAMES} entities' names.")
    uids: list[str] = []
    unread: list[set[int]] = []
    for name in names:
        if not views.uid_of(db, name) and (ids := _unread_naming(db, name)):
            unread.append(ids)
        else:
            uids.append(find_entity(db, name).uid)
    # Start from the entity with the fewest facts, so that a hub costs one lookup for each of them.
    if len(uids) > 1:
        count = "SELECT count(*) FROM (SELECT 1 FROM bridge_links WHERE entity = ? LIMIT 500)"
        uids.sort(key=lambda uid: scalar(db, count, uid))
    start = EACH if unread else "(SELECT fact_id FROM bridge_links WHERE entity = ?)"
    first = listed(set.intersection(*unread)) if unread else uids.pop(0)
    linked = " AND EXISTS (SELECT 1 FROM bridge_links WHERE fact_id = b.fact_id AND entity = ?)" * len(uids)
    rows = db.execute(
        f"""SELECT fact_id, CAST(coalesce(trust_score, 0.5) AS REAL) AS trust, NULL FROM facts b
            WHERE fact_id IN {start} {linked} AND coalesce(category = ?, ? IS NULL)
            ORDER BY trust DESC, fact_id DESC LIMIT ?""",
        (first, *uids, category, category, limit),
    )
    return hits_of(db, rows.fetchall())


def _unread_naming(db: Connection, name: str) -> set[int]:
    """Until a model has read them, facts are about a name that is no entity yet if their text has it."""
    words = phrase(name)
    ids = matches(db, any_of((words,))) if words else []
    query = f"SELECT fact_id, text FROM bridge_facts WHERE fact_id IN {EACH} AND +state = 'waiting'"
    return {
        fact_id
        for fact_id, text in db.execute(query, (listed(ids),))
        if occurs(name_key(name), name_key(text))
    }
