"""Reading facts and the graph. Entities go by uid and facts by id; what is gone is left out."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Any

from msgspec.json import Decoder

from bridge.graph.model import Edge, Entity, Fact
from bridge.names import name_key, spans
from bridge.store.sql import EACH, column, listed, scalar

_STRINGS = Decoder(tuple[str, ...])
_IDS = Decoder(tuple[int, ...])

_FACTS = """
    SELECT f.fact_id, b.uid, CAST(f.content AS TEXT), b.text, coalesce(f.category, ''), coalesce(f.tags, ''),
           coalesce(f.trust_score, 0.5), coalesce(f.retrieval_count, 0), coalesce(f.helpful_count, 0),
           coalesce(CAST(f.created_at AS TEXT), ''), coalesce(CAST(f.updated_at AS TEXT), ''), b.state
    FROM bridge_facts b JOIN facts f USING (fact_id)"""
_ENTITIES = "SELECT uid, name, type, aliases, provisional, curated, vouched, pinned FROM bridge_entities"
_EDGES = "SELECT source, relation, target, current, facts, ended_by, curated, decision FROM bridge_edges"


def _entity(row: tuple[Any, ...]) -> Entity:
    uid, name, kind, aliases, provisional, curated, vouched, pinned = row
    return Entity(
        uid, name, kind, _STRINGS.decode(aliases), bool(provisional), bool(curated), bool(vouched), pinned
    )


def _edge(row: tuple[Any, ...]) -> Edge:
    source, relation, target, current, supporters, ended_by, curated, decision = row
    return Edge(
        source, relation, target, bool(current), _IDS.decode(supporters), ended_by, bool(curated), decision
    )


def facts(db: Connection, ids: Iterable[int]) -> dict[int, Fact]:
    return {row[0]: Fact(*row) for row in db.execute(f"{_FACTS} WHERE b.fact_id IN {EACH}", (listed(ids),))}


def facts_by_uid(db: Connection, uids: Iterable[str]) -> dict[str, Fact]:
    return {row[1]: Fact(*row) for row in db.execute(f"{_FACTS} WHERE b.uid IN {EACH}", (listed(uids),))}


def entities(db: Connection, uids: Iterable[str]) -> dict[str, Entity]:
    return {row[0]: _entity(row) for row in db.execute(f"{_ENTITIES} WHERE uid IN {EACH}", (listed(uids),))}


def all_entities(db: Connection, *, provisional: bool = False) -> Iterator[Entity]:
    """The confirmed entities, and the provisional ones too if asked."""
    return map(_entity, db.execute(f"{_ENTITIES} WHERE provisional <= ? ORDER BY name", (provisional,)))


def uid_of(db: Connection, name: str) -> str | None:
    uid: str | None = scalar(db, "SELECT entity FROM bridge_keys WHERE key = ?", name_key(name))
    return uid


def entity_named(db: Connection, name: str) -> Entity | None:
    """The entity with this name or alias."""
    uid = uid_of(db, name)
    return entities(db, [uid]).get(uid) if uid else None


def names_in(db: Connection, text: str) -> dict[str, str]:
    """The known keys that a text uses, with their entities. A longer name hides the ones inside it."""
    places = spans(name_key(text))
    known = db.execute(
        f"SELECT key, entity FROM bridge_keys WHERE key IN {EACH}", (listed(places),)
    ).fetchall()
    found: dict[str, str] = {}
    taken: set[int] = set()
    for key, uid in sorted(known, key=lambda row: (-len(row[0]), row[0])):
        for start, end in places[key]:
            if not taken.issuperset(range(start, end)):
                found[key] = uid
                taken.update(range(start, end))
    return found


def all_edges(db: Connection) -> Iterator[Edge]:
    return map(_edge, db.execute(_EDGES))


def edges_from(db: Connection, uid: str, limit: int = -1) -> list[Edge]:
    """Current and ended edges that start at an entity."""
    return [_edge(row) for row in db.execute(f"{_EDGES} WHERE source = ? LIMIT ?", (uid, limit))]


def edges_to(db: Connection, uid: str, limit: int = -1) -> list[Edge]:
    """Current, then ended, edges that end at an entity."""
    query = f"{_EDGES} WHERE target = ? ORDER BY current DESC LIMIT ?"
    return [_edge(row) for row in db.execute(query, (uid, limit))]


def facts_of(db: Connection, uid: str, limit: int = -1) -> list[int]:
    """An entity's facts, newest first."""
    return column(
        db, "SELECT fact_id FROM bridge_links WHERE entity = ? ORDER BY fact_id DESC LIMIT ?", uid, limit
    )


def entities_of(db: Connection, fact_id: int) -> list[str]:
    """A fact's entities, provisional ones included."""
    return column(db, "SELECT entity FROM bridge_links WHERE fact_id = ?", fact_id)


def fact_counts(db: Connection) -> dict[str, int]:
    """How many facts are waiting, read and skipped."""
    counts = db.execute("SELECT state, count(*) FROM bridge_facts GROUP BY state")
    return {"waiting": 0, "read": 0, "skipped": 0} | dict(counts)


def type_counts(db: Connection) -> dict[str, int]:
    """How many confirmed entities each type has."""
    return dict(db.execute("SELECT type, count(*) FROM bridge_entities WHERE provisional = 0 GROUP BY type"))


def anchor_of(db: Connection, uid: str) -> str:
    """The key that an entity had before any rename."""
    anchor: str = scalar(db, "SELECT anchor FROM bridge_uids WHERE uid = ?", uid)
    return anchor


def edge(db: Connection, source: str, relation: str, target: str) -> Edge | None:
    query = f"{_EDGES} WHERE source = ? AND relation = ? AND target = ?"
    row = db.execute(query, (source, relation, target)).fetchone()
    return _edge(row) if row else None
