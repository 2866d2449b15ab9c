"""How well a fact, or a chain of two facts, answers a query's clues. No I/O."""

from collections.abc import Collection, Sequence
from operator import mul
from typing import NamedTuple

from msgspec import Struct

from bridge.recall.clues import Clue

MENTIONED = 0.75
"""The quality of a link that is no edge, but only two names in one fact."""

_PREFIX = 0.5
_ONWARD = 0.1
_LENGTH = 0.12
"""How much of a match's worth depends on the fact's length, as in BM25."""


class Support(NamedTuple):
    """A fact's word on one edge."""

    source: str
    relation: str
    target: str
    ends_it: bool
    ended_by: int | None
    """The later fact that ended what this one asserts."""


class Candidate(Struct):
    id: int
    words: str
    """Its terms, with a space before and after each; likewise `parts` and `cues`."""
    parts: str
    cues: str
    trust: float
    read: bool
    outdated_by: int | None
    entities: dict[str, str] = {}
    """The family of each linked entity."""
    said: list[Support] = []


class Ranked(Struct):
    candidate: Candidate
    relevance: float
    """The weighted share of the clues that it answers."""
    via: int | None = None
    """The fact that leads to it, if it does not answer the query by itself."""


class Met(NamedTuple):
    """How far a fact meets one clue by each channel, from 0 to 1."""

    words: float = 0.0
    cues: float = 0.0
    graph: float = 0.0

    @property
    def strength(self) -> float:
        return self.words + self.cues + self.graph


_UNMET = Met()


def meets(clue: Clue, fact: Candidate, focus: Collection[str]) -> Met:
    """An edge counts most if it touches an entity in `focus`."""
    if clue.family:
        return Met(graph=any(kind == clue.family and uid not in focus for uid, kind in fact.entities.items()))
    if clue.period:
        return Met(any(f" {start[:-1]}" in fact.parts for start in clue.loose))
    written = _found(clue, fact.words, fact.parts)
    if clue.relation:
        edges = (_edge_strength(said, focus) for said in fact.said if said.relation == clue.relation)
        # Once a model has read a fact, its edges say more than its wording does.
        return Met(graph=max(written * (0.4 if fact.read else 0.85), max(edges, default=0.0)))
    if clue.entity in fact.entities:
        return Met(written, 0.0, 1 - written)
    cued = 0.0 if written or fact.cues == "  " else _found(clue, fact.cues, "")
    if not (written or cued):
        return _UNMET
    # A fact that was read and not linked uses the word in another sense: mint tea, not the host.
    sense = 0.65 if clue.entity and fact.read else 1.0
    return Met(written * sense, cued * sense)


def strengths(clues: Sequence[Clue], fact: Candidate, focus: Collection[str]) -> list[float]:
    return [meets(clue, fact, focus).strength for clue in clues]


def _found(clue: Clue, words: str, parts: str) -> float:
    for phrase in clue.exact:
        if f" {phrase} " in words:
            return 1.0
    for phrase in clue.loose:
        needle, strength = (f" {phrase[:-1]}", _PREFIX) if phrase.endswith("*") else (f" {phrase} ", 1.0)
        if needle in words or needle in parts:
            return strength
    return 0.0


def brevity(facts: Collection[Candidate]) -> dict[int, float]:
    """Above 1 for a fact that is shorter than most of these: a long one meets more clues by chance."""
    lengths = {fact.id: fact.words.count(" ") for fact in facts}
    usual = sum(lengths.values()) / max(len(lengths), 1)
    return {id_: 1 / (1 - _LENGTH + _LENGTH * min(length / usual, 3)) for id_, length in lengths.items()}


def _edge_strength(said: Support, focus: Collection[str]) -> float:
    near = said.source in focus or said.target in focus
    return (1.0 if near else 0.4 if focus else 0.7) * (0.7 if said.ended_by or said.ends_it else 1.0)


def coverage(weights: Sequence[float], met: Sequence[float]) -> float:
    return sum(map(mul, weights, met)) / sum(weights)


def chained(
    clues: Sequence[Clue], weights: Sequence[float], met: Sequence[float], second: Candidate, bridge: str
) -> tuple[float, float]:
    """The coverage of a first fact, which `met` describes, and what a second one about `bridge` adds."""
    focus = {bridge} if bridge else ()
    # A name must be met by the first fact, or the two are merely about different things.
    both = [
        known if clue.is_name or known >= 1 else max(known, meets(clue, second, focus).strength)
        for clue, known in zip(clues, met, strict=True)
    ]
    alone = coverage(weights, met)
    # One relation may be asked for twice over: where do the backups of A's backups go?
    asked = {clue.relation for clue, strength in zip(clues, met, strict=True) if strength == 1}
    onward = any(said.source == bridge and said.relation in asked for said in second.said)
    return alone, max(coverage(weights, both) - alone, _ONWARD * onward)


def is_sibling(first: Candidate, second: Candidate, bridge: str) -> bool:
    """Whether the second fact only says of something else what the first says: it too runs on that host."""

    def roles(fact: Candidate) -> set[tuple[str, bool]]:
        touching = (said for said in fact.said if bridge in (said.source, said.target))
        return {(said.relation, said.source == bridge) for said in touching}

    return set() < roles(second) <= {role for role in roles(first) if not role[1]}


def link_quality(fact: Candidate, bridge: str, named: Collection[str], asked: Collection[str]) -> float:
    """How likely it is that the query means `bridge` when it describes something by way of this fact."""
    quality = MENTIONED
    for said in fact.said:
        ends = {said.source, said.target}
        if bridge in ends and (not named or not ends.isdisjoint(named)):
            if said.ended_by or said.ends_it:
                return 0.5
            quality = max(quality, 0.95 if said.relation in asked else 0.85)
    return quality


def successors(fact: Candidate, named: Collection[str]) -> set[int]:
    """The facts that outdate this one, or ended what it says about the entities asked for."""
    asked = (said for said in fact.said if not named or said.source in named or said.target in named)
    return set(filter(None, (fact.outdated_by, *(said.ended_by for said in asked))))
