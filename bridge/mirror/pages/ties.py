"""An entity's edges as its note needs them: from its own side, with the name at the other end."""

from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from bridge.mirror.pages.layout import Layout
from bridge.store.sql import EACH, listed

_TIES = """
    SELECT '{sign}' || relation, uid, name, type, current, facts, ended_by, decision
    FROM bridge_edges JOIN bridge_entities ON uid = {far} WHERE {near} = :uid AND NOT provisional"""
_OUT = _TIES.format(sign="", near="source", far="target")
_IN = _TIES.format(sign="<", near="target", far="source")


class Tie(NamedTuple):
    step: str
    """The relation, after a `<` if the edge points at us."""
    uid: str
    name: str
    type: str
    current: bool
    facts: str
    """JSON, left undecoded because a hub's note shows few of its ties."""
    ended_by: int | None
    decision: int | None

    @property
    def relation(self) -> str:
        return self.step.removeprefix("<")

    @property
    def backward(self) -> bool:
        return self.step.startswith("<")


def ties_of(db: Connection, uid: str) -> list[Tie]:
    return list(map(Tie._make, db.execute(f"{_OUT} UNION ALL {_IN} ORDER BY 3, 1", {"uid": uid})))


def follow(db: Connection, uid: str, step: str) -> list[Tie]:
    query = f"{_IN if step.startswith('<') else _OUT} AND current AND relation = :relation ORDER BY name"
    return list(map(Tie._make, db.execute(query, {"uid": uid, "relation": step.removeprefix("<")})))


def portraits_near(db: Connection, layout: Layout, uids: Collection[str]) -> list[str]:
    """The entities whose portrait may mention these, through a two-step row or through what depends on it."""
    rows = [row for portrait in layout.maps.portraits.values() for row in portrait.rows.values()]
    steps = {path[0] for row in rows for path in row.paths if len(path) > 1}
    relations = layout.ontology.relations.values()
    outward = {each.name for each in relations if each.dependent == "source" or f"<{each.name}" in steps}
    inward = {each.name for each in relations if each.dependent == "target" or each.name in steps}
    query = f"""
        WITH RECURSIVE near (uid) AS (
            SELECT value FROM json_each(?)
            UNION SELECT target FROM near JOIN bridge_edges ON source = uid AND current AND relation IN {EACH}
            UNION SELECT source FROM near JOIN bridge_edges ON target = uid AND current AND relation IN {EACH}
        ) SELECT uid, type FROM near JOIN bridge_entities USING (uid)"""
    near = db.execute(query, (listed(uids), listed(outward), listed(inward)))
    return [uid for uid, kind in near if layout.portrait(kind)]
