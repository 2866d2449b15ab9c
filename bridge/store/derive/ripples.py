"""What else must be looked at when a part of the graph changes."""

from collections.abc import Collection
from sqlite3 import Connection

from bridge.store import queue
from bridge.store.queue import Work
from bridge.store.sql import EACH, column, get_meta, listed


def entity_changed(db: Connection, uids: Collection[str], *, published: bool = True) -> None:
    """`published` is false for a change that the host's row cannot show, such as one more fact."""
    if not uids:
        return
    living = column(db, f"SELECT uid FROM bridge_entities WHERE uid IN {EACH}", listed(uids))
    for work in (Work.DESCRIBE, Work.MIRROR_ENTITY, Work.PUBLISH_ENTITY)[: 3 if published else 2]:
        queue.push(db, work, living)


def entity_recast(db: Connection, uid: str) -> None:
    """Its name, type or confirmation changed, and its neighbours and facts show those too."""
    neighbours = """SELECT target FROM bridge_edges WHERE source = ?1 UNION
                    SELECT source FROM bridge_edges WHERE target = ?1"""
    entity_changed(db, [uid, *column(db, neighbours, uid)])
    facts = "SELECT uid FROM bridge_links JOIN bridge_facts USING (fact_id) WHERE entity = ?"
    queue.push_selected(db, Work.MIRROR_FACT, facts, uid)


def entity_gone(db: Connection, uid: str) -> None:
    queue.push(db, Work.PUBLISH_ENTITY, [uid])
    queue.drop(db, Work.DESCRIBE, [uid])
    # With no mirror nobody would ever take the item.
    (queue.push if get_meta(db, "mirror_id") else queue.drop)(db, Work.MIRROR_ENTITY, [uid])


def facts_changed(db: Connection, fact_ids: Collection[int]) -> None:
    queue.push_selected(
        db, Work.MIRROR_FACT, f"SELECT uid FROM bridge_facts WHERE fact_id IN {EACH}", listed(fact_ids)
    )
