"""What breaks when an entity goes, by the dependency directions in the mappings."""

from sqlite3 import Connection

from msgspec import Struct

from bridge.graph.model import Edge
from bridge.ontology import Ontology
from bridge.store import views


class Broken(Struct, frozen=True):
    uid: str
    chain: tuple[Edge, ...]
    """A shortest chain of current edges, from the entity that goes to this one."""


def impact(db: Connection, ontology: Ontology, uid: str, limit: int | None = None) -> list[Broken]:
    """Everything that depends on an entity, directly or not, nearest first."""
    reached = [Broken(uid, ())]
    seen = {uid}
    for cause in reached:
        for dependent, edge in _dependents(db, ontology, cause.uid):
            if dependent not in seen:
                if len(reached) - 1 == limit:
                    return reached[1:]
                seen.add(dependent)
                reached.append(Broken(dependent, (*cause.chain, edge)))
    return reached[1:]


def _dependents(db: Connection, ontology: Ontology, uid: str) -> list[tuple[str, Edge]]:
    ends = [("source", edge.source, edge) for edge in views.edges_to(db, uid)]
    ends += [("target", edge.target, edge) for edge in views.edges_from(db, uid)]
    return [
        (other, edge)
        for end, other, edge in ends
        if edge.current and ontology.relation_named(edge.relation).dependent == end
    ]
