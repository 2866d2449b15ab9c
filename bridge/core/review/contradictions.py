"""Edges that cannot all be right."""

from collections.abc import Iterator

from bridge.core.review.scope import Scope, ask
from bridge.graph.model import Edge, Entity, Ruling
from bridge.graph.questions import Question
from bridge.graph.shapes import is_address
from bridge.store import views
from bridge.store.sql import EACH, column, listed

_MOST_ANSWERS = 4
_SEVERAL = f"""
    SELECT source FROM bridge_edges WHERE current AND relation IN {EACH} AND {{about}}
    GROUP BY source HAVING count(*) > 1"""


def contradictions(scope: Scope) -> Iterator[Question]:
    ontology = scope.ontology
    single = [relation.name for relation in ontology.relations.values() if relation.single]
    either = [item for principle in ontology.principles for item in principle.either.items()]
    watched = {*single, *(relation for _, relations in either for relation in relations)}
    for (uid,) in scope.rows(_SEVERAL, "source", listed(watched)):
        edges = [
            edge for edge in views.edges_from(scope.db, uid) if edge.current and edge.relation in watched
        ]
        edges.sort(key=lambda edge: (edge.decision or 0, edge.facts[-1:]), reverse=True)
        entities = views.entities(scope.db, [uid, *(edge.target for edge in edges)])
        for relation in single:
            for sides in _rivals(scope, [edge for edge in edges if edge.relation == relation], entities):
                targets = scope.say("and").join(entities[side[0].target].name for side in sides)
                words = {"name": entities[uid].name, "relation": scope.verb(relation), "targets": targets}
                yield _question(scope.say("contradiction", **words), sides, entities)
        for type, relations in either:
            used = dict.fromkeys(edge.relation for edge in edges if edge.relation in relations)
            if entities[uid].type == type and len(used) > 1:
                sides = [[edge for edge in edges if edge.relation == relation] for relation in used]
                claims = (f"{scope.verb(side[0].relation)} {entities[side[0].target].name}" for side in sides)
                text = scope.say("either", name=entities[uid].name, claims=scope.say("and").join(claims))
                yield _question(text, sides, entities)


def _rivals(scope: Scope, edges: list[Edge], entities: dict[str, Entity]) -> Iterator[list[list[Edge]]]:
    """Sets of edges that exclude each other. A host and its own address are one place."""
    places: dict[str, dict[str, list[Edge]]] = {}
    for edge in edges:
        target = entities[edge.target]
        place, family = target.uid, scope.ontology.type_named(target.type).family
        if is_address(target.name):
            holders = "SELECT source FROM bridge_edges WHERE target = ? AND current AND relation = 'has_ip'"
            place = min(column(scope.db, holders, target.uid), default=place)
            # An IPv6 address whose host is unknown is most likely the same host's second address.
            family = "ipv6" if ":" in target.name and place == target.uid else "machine"
        places.setdefault(family, {}).setdefault(place, []).append(edge)
    return (list(sides.values()) for sides in places.values() if len(sides) > 1)


def _question(text: str, sides: list[list[Edge]], entities: dict[str, Entity]) -> Question:
    """Each answer keeps one side, the newest first."""
    edges = [edge for side in sides for edge in side]
    choices = (
        [
            Ruling("unlink", entities[edge.source].name, entities[edge.target].name, relation=edge.relation)
            for edge in edges
            if edge not in kept
        ]
        for kept in sides[:_MOST_ANSWERS]
    )
    source = edges[0].source
    return ask(
        "contradiction",
        [source, *sorted(edge.relation + edge.target for edge in edges)],
        text,
        [source, *(edge.target for edge in edges)],
        *choices,
        facts=(fact for edge in edges for fact in edge.facts[-1:]),
    )
