"""Facts about the same entities that say nearly the same."""

from collections.abc import Iterator
from typing import NamedTuple

from bridge.core.review.scope import Scope, ask
from bridge.graph.pairs import compare_facts, terms_of
from bridge.graph.questions import Question
from bridge.store import views
from bridge.store.sql import EACH, listed

_NEWEST = 1000
_NEWEST_OF_ENTITY = 12
_NEIGHBOURS = 3


class Cited(NamedTuple):
    id: int
    uid: str
    text: str
    entities: tuple[str, ...]


def recent_facts(scope: Scope) -> list[Cited]:
    """The facts worth comparing, newest first. Only a thorough search reads them all."""
    query = """
        SELECT fact_id, uid, substr(text, 1, 2000),
               (SELECT group_concat(entity, ' ') FROM bridge_links l WHERE l.fact_id = f.fact_id)
        FROM bridge_facts f WHERE +state != 'skipped' AND {} ORDER BY fact_id DESC LIMIT ?"""
    if scope.about is None:
        rows = scope.db.execute(query.format(1), (-1 if scope.thorough else _NEWEST,))
    else:
        ids = (fact for uid in scope.about for fact in views.facts_of(scope.db, uid, _NEWEST_OF_ENTITY))
        rows = scope.db.execute(query.format(f"fact_id IN {EACH}"), (listed(ids), -1))
    return [Cited(id, uid, text, tuple(sorted((uids or "").split()))) for id, uid, text, uids in rows]


def conflicts(scope: Scope) -> Iterator[Question]:
    return _questions(scope, "conflict")


def repeats(scope: Scope) -> Iterator[Question]:
    return _questions(scope, "repeat")


def _questions(scope: Scope, kind: str) -> Iterator[Question]:
    for older, newer, verdict in scope.once(_alike):
        if verdict == kind:
            text = scope.say(kind, older=older.id, newer=newer.id)
            hint = f"seraph-bridge forget {older.id}"
            yield ask(
                kind, [older.uid, newer.uid], text, newer.entities, facts=(older.id, newer.id), hint=hint
            )


def _alike(scope: Scope) -> list[tuple[Cited, Cited, str]]:
    """Each fact meets the few before it, in time and in the alphabet, that have the same entities."""
    groups: dict[tuple[str, ...], list[Cited]] = {}
    for fact in scope.once(recent_facts):
        groups.setdefault(fact.entities, []).append(fact)
    found: dict[int, tuple[Cited, Cited, str]] = {}
    for facts in (facts for facts in groups.values() if len(facts) > 1):
        terms = {fact.id: terms_of(fact.text) for fact in facts}
        for order in (facts, sorted(facts, key=lambda fact: fact.text.casefold())):
            for index, fact in enumerate(order):
                for other in order[index + 1 : index + 1 + _NEIGHBOURS]:
                    if verdict := compare_facts(terms[fact.id], terms[other.id]):
                        older, newer = sorted((fact, other))
                        found.setdefault(newer.id, (older, newer, verdict))
                        break
    return [found[newer] for newer in sorted(found, reverse=True)]
