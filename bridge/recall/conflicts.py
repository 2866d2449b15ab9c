"""Pairs of facts that may contradict each other. Real ones are worded alike and differ in a value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from sqlite3 import Connection

from msgspec import Struct
from msgspec.json import decode

from bridge.graph.model import Fact
from bridge.ontology import Ontology
from bridge.recall.terms import cut, is_identifier
from bridge.store import views
from bridge.store.sql import EACH, column, listed

_NEWEST = 2000
_ALIKE = 0.6
_MOST_IN_GROUP = 30
_VALUE = re.compile(r"v?[\d.]+")


class Conflict(Struct, frozen=True):
    older: Fact
    newer: Fact
    shared_entities: tuple[str, ...]
    entity_overlap: float
    content_similarity: float


def conflicts(db: Connection, ontology: Ontology, limit: int, category: str | None) -> list[Conflict]:
    """The likeliest first. A fact that a later one has ended is history, not a conflict."""
    query = "SELECT fact_id FROM facts WHERE coalesce(category = ?, ? IS NULL) ORDER BY fact_id DESC LIMIT ?"
    facts = views.facts(db, column(db, query, category, category, _NEWEST))
    ended = """SELECT fact_id FROM bridge_support JOIN bridge_edges USING (source, relation, target)
               WHERE NOT current AND NOT ended"""
    for fact_id in column(db, ended):
        facts.pop(fact_id, None)
    rivals = set(_rivals(db, ontology))
    facts |= {
        fact.id: fact
        for fact in views.facts(db, {fact_id for pair in rivals for fact_id in pair}).values()
        if category in (None, fact.category)
    }
    names: dict[int, set[str]] = defaultdict(set)
    links = (
        f"SELECT fact_id, name FROM bridge_links JOIN bridge_entities ON uid = entity WHERE fact_id IN {EACH}"
    )
    for fact_id, name in db.execute(links, (listed(facts),)):
        names[fact_id].add(name)
    words = {fact.id: set(cut(fact.text).words) for fact in facts.values()}
    pairs = {pair for pair in rivals if facts.keys() >= set(pair)} | set(_differing(facts, words, names))
    found = [
        Conflict(
            facts[a],
            facts[b],
            tuple(sorted(names[a] & names[b])),
            _share(names[a], names[b]),
            _share(words[a], words[b]),
        )
        for a, b in pairs
    ]
    return sorted(found, key=lambda each: (-each.content_similarity, -each.newer.id, -each.older.id))[:limit]


def _rivals(db: Connection, ontology: Ontology) -> Iterator[tuple[int, int]]:
    """Facts that give two values of one type where the mappings expect one."""
    single = [relation.name for relation in ontology.relations.values() if relation.single]
    rows = db.execute(
        f"""SELECT json_group_array(json_extract(facts, '$[#-1]'))
            FROM bridge_edges JOIN bridge_entities ON uid = target
            WHERE current AND facts != '[]' AND relation IN {EACH}
            GROUP BY source, relation, type HAVING count(*) > 1""",
        (listed(single),),
    )
    for (ids,) in rows:
        yield from combinations(sorted(set(decode(ids)))[-_MOST_IN_GROUP:], 2)


def _differing(
    facts: dict[int, Fact], words: dict[int, set[str]], names: dict[int, set[str]]
) -> Iterator[tuple[int, int]]:
    """Facts about the same things, in much the same words, with different numbers."""
    values = {fact_id: set(filter(_VALUE.fullmatch, terms)) for fact_id, terms in words.items()}
    prose = {fact_id: words[fact_id] - values[fact_id] for fact_id in facts}
    groups: dict[frozenset[str], list[int]] = defaultdict(list)
    for fact_id in sorted(filter(values.get, facts)):
        subject = {name for name in names[fact_id] if not _VALUE.fullmatch(name)}
        # In an unread fact any word may be a name, so all of them must agree.
        marks = (
            filter(is_identifier, prose[fact_id])
            if subject and facts[fact_id].state == "read"
            else prose[fact_id]
        )
        groups[frozenset({*subject, *marks})].append(fact_id)
    for group in groups.values():
        for a, b in combinations(group[-_MOST_IN_GROUP:], 2):
            if values[a] - values[b] and values[b] - values[a] and _share(prose[a], prose[b]) >= _ALIKE:
                yield a, b


def _share(one: set[str], other: set[str]) -> float:
    return round(len(one & other) / (len(one | other) or 1), 3)
