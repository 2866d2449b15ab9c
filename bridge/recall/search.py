"""Recall: the facts that answer a query by themselves, then those that answer it together with one of them."""

from collections.abc import Iterator
from heapq import nlargest
from sqlite3 import Connection

from bridge.ontology import Ontology
from bridge.recall import candidates, scoring, stopwords
from bridge.recall.candidates import Filter, Lead
from bridge.recall.clues import Clue, literally, name_clue, read_query
from bridge.recall.hits import Hit, hits_of
from bridge.recall.index import any_of, matches
from bridge.recall.scoring import Candidate, Ranked
from bridge.store import views

_SCORED = 50
_FIRST_FACTS = 6
_BRIDGES = 8
_PER_BRIDGE = 20


def search(
    db: Connection, ontology: Ontology, query: str, limit: int, wanted: Filter, *, chat: bool
) -> list[Hit]:
    """With `chat`, the query is a message to the agent, in which small talk must match nothing."""
    clues = read_query(db, ontology, query) or ([] if chat else literally(query))
    leads = candidates.follow(db, clues, limit)
    if not leads or _asks_about_a_stranger(leads):
        return []
    results = _Search(db, ontology, leads, wanted).run(limit)
    return hits_of(db, [(ranked.candidate.id, ranked.score, ranked.via) for ranked in results])


def _asks_about_a_stranger(leads: list[Lead]) -> bool:
    """Whether no fact has any of the names. "Where does host-z run?" is not answered by all that runs."""
    names = [lead for lead in leads if lead.clue.is_name]
    asked = {word for lead in leads if lead.clue.relation for word in lead.clue.loose}
    others = (lead for lead in leads if lead.ids and lead.clue.leads and lead.clue.exact)
    return bool(names) and all(asked.intersection(lead.clue.exact + lead.clue.loose) for lead in others)


class _Search:
    def __init__(self, db: Connection, ontology: Ontology, leads: list[Lead], wanted: Filter) -> None:
        self.db, self.ontology, self.leads, self.wanted = db, ontology, leads, wanted
        self.clues = [lead.clue for lead in leads]
        self.weights = [lead.weight for lead in leads]
        self.named = {clue.entity for clue in self.clues if clue.entity}
        self.asked = {clue.relation for clue in self.clues if clue.relation}
        self.found: dict[int, Ranked] = {}

    def run(self, limit: int) -> list[Ranked]:
        ids = candidates.nominate(self.db, self.leads, self.wanted, max(_SCORED, 2 * limit))
        for uid in sorted(self.named)[:_BRIDGES]:
            ids += candidates.asserting(self.db, uid, self.asked, max(_PER_BRIDGE, limit))
        for fact in candidates.load(self.db, self.ontology, ids, self.wanted).values():
            met = scoring.strengths(self.clues, fact, self.named)
            self.found[fact.id] = Ranked(fact, scoring.coverage(self.weights, met))
        # Bare names ask for their own facts, not for their neighbours'.
        if (len(self.clues) > 1 and not all(clue.is_name or not clue.leads for clue in self.clues)) or (
            self.asked and self.named
        ):
            self._hop()
        return scoring.order(self.found, self.named, limit)

    def _hop(self) -> None:
        """Lift facts about something that a good result mentions, if they meet the clues that it leaves open."""
        firsts = nlargest(
            _FIRST_FACTS, self.found.values(), key=lambda each: (each.relevance, each.candidate.id)
        )
        routes = [
            (first.relevance * quality, quality, first.candidate, bridge)
            for first in firsts
            for bridge, quality in self._bridges(first.candidate)
        ]
        for _, quality, first, bridge in nlargest(_BRIDGES, routes, key=lambda route: route[0]):
            met = scoring.strengths(self.clues, first, self.named)
            alone = scoring.coverage(self.weights, met)
            for second in self._beyond(bridge, met):
                adds = scoring.strengths(self.clues, second, {bridge.entity})
                # A name must be met by the first fact, or the two are merely about different things.
                both = [
                    a if clue.is_name else max(a, b) for clue, a, b in zip(self.clues, met, adds, strict=True)
                ]
                gain = scoring.coverage(self.weights, both) - alone
                if gain > 0 and second.id != first.id:
                    self._lift(second, quality * (0.85 * alone + 1.2 * gain), first.id)
                    self._lift(first, quality * (alone + gain), None)

    def _lift(self, fact: Candidate, relevance: float, via: int | None) -> None:
        if fact.id not in self.found or relevance > self.found[fact.id].relevance:
            direct = not self.named.isdisjoint(fact.entities)
            self.found[fact.id] = Ranked(fact, min(relevance, 1.0), None if direct else via)

    def _bridges(self, fact: Candidate) -> Iterator[tuple[Clue, float]]:
        """What else a fact is about: its entities, and until a model has read it, its uncommon words."""
        for uid in fact.entities.keys() - self.named:
            yield Clue(entity=uid), scoring.link_quality(fact, uid, self.named, self.asked)
        if fact.read:
            return
        used = {word for clue in self.clues for phrase in clue.exact + clue.loose for word in phrase.split()}
        for word in list(dict.fromkeys(filter(str.isascii, fact.words.split())))[:_PER_BRIDGE]:
            plain = word in used or word in stopwords.ENGLISH or word.isdigit()
            if (
                not plain
                and not views.uid_of(self.db, word)
                and len(matches(self.db, any_of((word,)), 3)) > 2
            ):
                yield Clue((word,)), 0.75

    def _beyond(self, bridge: Clue, met: list[float]) -> list[Candidate]:
        """A bridge's newest facts, and the older ones that may meet an open clue."""
        open_clues = [clue for clue, strength in zip(self.clues, met, strict=True) if strength < 1]
        names = bridge.exact
        if bridge.entity:
            relations = {clue.relation for clue in open_clues if clue.relation}
            ids = views.facts_of(self.db, bridge.entity, _PER_BRIDGE)
            if len(ids) == _PER_BRIDGE:
                ids += candidates.asserting(self.db, bridge.entity, relations, _PER_BRIDGE // 2)
                names = name_clue([views.entities(self.db, [bridge.entity])[bridge.entity].name]).exact
        else:
            ids = matches(self.db, any_of(names), _PER_BRIDGE)
        words = tuple(word for clue in open_clues if clue.leads and not clue.is_name for word in clue.exact)
        if len(ids) >= _PER_BRIDGE and names and words:
            ids += matches(self.db, f"{any_of(names)} AND {any_of(words)}", _PER_BRIDGE // 2)
        return list(candidates.load(self.db, self.ontology, ids, self.wanted).values())
