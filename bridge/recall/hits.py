"""Results as callers see them: facts with their scores, and edges by name."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from bridge.graph.model import Edge, Fact
from bridge.recall.candidates import said_by
from bridge.store import views


class Statement(Struct, frozen=True):
    """An edge, with names at its ends."""

    source: str
    relation: str
    target: str
    facts: tuple[int, ...] = ()
    ended_by: int | None = None

    def __str__(self) -> str:
        ending = f" (ended by #{self.ended_by})" if self.ended_by else ""
        return f"{self.source} {self.relation} {self.target}{ending}"


class Hit(Struct, frozen=True):
    fact: Fact
    score: float
    ended: tuple[Statement, ...] = ()
    """What this fact says that no longer holds."""
    via: int | None = None
    """The fact that leads from the query to this one, in a two-hop answer."""

    def as_json(self) -> dict[str, Any]:
        return {
            "fact_id": self.fact.id,
            "content": self.fact.content,
            "trust_score": self.fact.trust,
            "score": self.score,
            "category": self.fact.category,
            "tags": self.fact.tags,
            "ended": self.ended,
            "via": self.via,
        }


def statements(db: Connection, edges: Iterable[Edge]) -> dict[Edge, Statement]:
    """Each edge by name. One whose end has just been merged away is left out."""
    edges = list(edges)
    known = views.entities(db, {end for edge in edges for end in (edge.source, edge.target)})
    return {
        edge: Statement(
            known[edge.source].name, edge.relation, known[edge.target].name, edge.facts, edge.ended_by
        )
        for edge in edges
        if edge.source in known and edge.target in known
    }


def hits_of(db: Connection, scored: Sequence[tuple[int, float, int | None]]) -> list[Hit]:
    """Hits from rows of fact id, score and via."""
    facts = views.facts(db, [fact_id for fact_id, _, _ in scored])
    history = [
        Edge(said.source, said.relation, said.target, False, (fact_id,), said.ended_by)
        for fact_id, said in said_by(db, facts)
        if said.ended_by
    ]
    ended: dict[int, list[Statement]] = {}
    for statement in statements(db, history).values():
        ended.setdefault(statement.facts[0], []).append(statement)
    return [
        Hit(facts[fact_id], round(score, 4), tuple(ended.get(fact_id, ())), via)
        for fact_id, score, via in scored
        if fact_id in facts
    ]
