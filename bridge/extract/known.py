"""The part of the graph that a batch of facts may refer to. Bounded, whatever the graph's size."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from bridge.extract.texts import gives_orders, tells_of_change
from bridge.graph.model import Edge
from bridge.names import name_key
from bridge.store import views

MAX_NAMED = 48
MAX_EDGES = 24
_EDGES_EACH_WAY = 6


def known_to(db: Connection, texts: Sequence[str]) -> dict[str, Any]:
    """The confirmed entities that the texts name, with their edges where a text may be ending one."""
    changed = views.names_in(db, "\n".join(filter(tells_of_change, texts)))
    named = changed | views.names_in(db, "\n".join(text for text in texts if not tells_of_change(text)))
    uids = list(dict.fromkeys(named.values()))[:MAX_NAMED]
    edges = list(dict.fromkeys(edge for uid in uids if uid in changed.values() for edge in _edges(db, uid)))
    edges = edges[:MAX_EDGES]
    entities = views.entities(db, [*uids, *(end for edge in edges for end in (edge.source, edge.target))])
    offered = {uid: e for uid, e in entities.items() if not e.provisional and not gives_orders(e.name)}

    known = []
    for entity in sorted(offered.values(), key=lambda entity: entity.name):
        aliases = [alias for alias in entity.aliases if name_key(alias) in named][:3]
        known.append({"name": entity.name, "type": entity.type} | ({"aliases": aliases} if aliases else {}))
    triples = [
        (offered[edge.source].name, edge.relation, offered[edge.target].name)
        for edge in edges
        if edge.source in offered and edge.target in offered
    ]
    return {"known": known} | ({"edges": sorted(triples)} if triples else {})


def _edges(db: Connection, uid: str) -> list[Edge]:
    outward = [edge for edge in views.edges_from(db, uid, 4 * _EDGES_EACH_WAY) if edge.current]
    return outward[:_EDGES_EACH_WAY] + [
        edge for edge in views.edges_to(db, uid, _EDGES_EACH_WAY) if edge.current
    ]
