"""Finding the few facts worth scoring, in a time that does not grow with the store."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from heapq import nlargest
from sqlite3 import Connection

from msgspec import Struct
from msgspec.json import decode
from msgspec.structs import asdict, replace

from bridge.ontology import Ontology
from bridge.recall.clues import Clue
from bridge.recall.index import any_of, matches
from bridge.recall.scoring import Candidate, Support
from bridge.recall.terms import root
from bridge.store import views
from bridge.store.sql import EACH, column, listed, scalar

_NEWEST = 1000
"""How many of a common clue's facts are listed. Older ones are found only together with another clue."""
_WANTED = f"""coalesce(f.category = :category, :category IS NULL)
    AND coalesce(f.trust_score, 0.5) >= :min_trust
    AND (:since IS NULL OR (
        SELECT day >= substr(:since, 1, length(day)) FROM (
            SELECT min(substr({views.RECORDED}, 1, 10), coalesce(nullif(d.stated, ''), '9')) AS day)))"""
"""A date that stops at the year or the month counts if any of it is late enough."""


class Filter(Struct, frozen=True):
    category: str | None = None
    min_trust: float = 0.0
    since: str | None = None


class Lead(Struct, frozen=True):
    """A clue with the facts that it points at."""

    clue: Clue
    weight: float
    ids: Collection[int] = ()
    partial: bool = False


def follow(db: Connection, clues: Iterable[Clue], most: int) -> list[Lead]:
    """Look each clue up, and weigh it by its rarity. `most` is how many results are wanted."""
    last = scalar(db, "SELECT max(fact_id) FROM bridge_facts") or 0
    leads: list[Lead] = []
    in_words: set[str] = set()
    for clue in clues:
        # A character of a pair that facts have is part of a word, and no word by itself.
        if clue.minor and clue.exact[0] in in_words:
            continue
        leads.append(lead := _follow(db, clue, last, max(_NEWEST, most)))
        if lead.ids and not clue.minor and len(clue.exact) == 1 and len(clue.exact[0]) == 2:
            in_words.update(clue.exact[0])
    return leads


def _follow(db: Connection, clue: Clue, last: int, most: int) -> Lead:
    if clue.family or clue.relation:
        return Lead(
            clue, clue.weight, matches(db, expression(clue), most) if clue.leads and clue.loose else ()
        )
    ids = matches(db, expression(clue), most) if clue.exact or clue.period else []
    if not ids and clue.loose and clue.exact and clue.exact[0].isalpha() and (start := root(clue.exact[0])):
        clue = replace(clue, loose=(f"{start}*",))
        ids = matches(db, expression(clue), most)
    partial = len(ids) == most
    count = most * last / (last - ids[-1] + 1) if partial else len(ids)
    rarity = math.log(1 + (last + 1) / (count + 1)) / math.log(2 + last)
    if clue.entity:
        ids += views.facts_of(db, clue.entity, most)
    # A name says something however often it is used; a word that no fact has says little.
    share = 0.3 + 0.7 * rarity if clue.is_name else rarity if ids else 0.2
    return Lead(clue, clue.weight * share, set(ids), partial)


def expression(clue: Clue) -> str:
    return any_of(tuple(dict.fromkeys(clue.exact + clue.loose)))


def nominate(db: Connection, leads: Sequence[Lead], wanted: Filter, count: int) -> list[int]:
    """The facts that most leads agree on; among equals, the trusted and then the new."""
    leading = [lead for lead in leads if lead.clue.leads and lead.ids]
    leading = leading or [lead for lead in leads if lead.ids and not any(each.clue.leads for each in leads)]
    if not leading:
        return []
    postings = [set(lead.ids) for lead in leading]
    # An old fact that has a common clue is not in that clue's list, so ask for it with the rarest one.
    rarest = max(range(len(leading)), key=lambda index: (not leading[index].partial, leading[index].weight))
    common = [index for index, lead in enumerate(leading) if lead.partial and index != rarest]
    if leading[rarest].clue.exact and common:
        for group in {*((index,) for index in common[:4]), tuple(common)}:
            together = " AND ".join(expression(leading[index].clue) for index in (rarest, *group))
            shared = matches(db, together, count)
            for index in (rarest, *group):
                postings[index].update(shared)

    votes: dict[int, float] = defaultdict(float)
    for lead, ids in zip(leading, postings, strict=True):
        for fact_id in ids:
            votes[fact_id] += lead.weight
    for lead in leads:
        if not lead.clue.leads:
            for fact_id in votes.keys() & lead.ids:
                votes[fact_id] += lead.weight
    if len(votes) > count:
        _favour(db, votes, leading[rarest], count)
    if wanted != Filter():
        votes = {fact_id: votes[fact_id] for fact_id in _allowed(db, votes, leading[rarest], wanted, count)}
    return [fact_id for _, fact_id in nlargest(count, zip(votes.values(), votes, strict=True))]


def _favour(db: Connection, votes: dict[int, float], lead: Lead, count: int) -> None:
    """Break ties towards facts that have the clue's exact form or have earned trust, old ones included."""
    if not lead.clue.exact:
        return
    for fact_id in matches(db, f"words : {any_of(lead.clue.exact)}", count):
        votes[fact_id] = (votes[fact_id] or lead.weight) + 0.01
    query = """WITH best AS (SELECT fact_id, trust_score FROM facts ORDER BY trust_score DESC LIMIT 200)
               SELECT fact_id FROM best WHERE trust_score > (SELECT min(trust_score) FROM best)"""
    trusted = column(db, query)
    unlisted = [fact_id for fact_id in trusted if fact_id not in votes] if lead.partial else []
    rows = db.execute(f"SELECT rowid, words FROM bridge_search WHERE rowid IN {EACH}", (listed(unlisted),))
    votes.update({id_: lead.weight for id_, words in rows if f" {lead.clue.exact[0]} " in f" {words} "})
    for fact_id in votes.keys() & trusted:
        votes[fact_id] += 0.02


def _allowed(db: Connection, votes: dict[int, float], lead: Lead, wanted: Filter, count: int) -> list[int]:
    def among(ids: Iterable[int]) -> list[int]:
        query = f"""SELECT f.fact_id FROM facts f LEFT JOIN bridge_dates d USING (fact_id)
                    WHERE f.fact_id IN (SELECT value FROM json_each(:ids)) AND {_WANTED}"""
        return [fact_id for (fact_id,) in db.execute(query, {"ids": listed(ids), **asdict(wanted)})]

    allowed = among(votes)
    if len(allowed) < count and lead.partial:  # the filter may want only facts older than those listed
        allowed = among({*votes, *matches(db, expression(lead.clue))})
        votes.update({fact_id: lead.weight for fact_id in allowed if fact_id not in votes})
    return allowed


def asserting(db: Connection, uid: str, relations: Collection[str], limit: int) -> list[int]:
    """The facts behind an entity's edges of these relations, in either direction."""
    ids: list[int] = []
    for relation in sorted(relations):
        for end in ("source", "target"):
            query = f"""SELECT facts, ended_by FROM bridge_edges WHERE {end} = ? AND relation = ?
                        {"ORDER BY current DESC" if end == "target" else ""} LIMIT ?"""
            for facts, ended_by in db.execute(query, (uid, relation, limit)):
                ids += decode(facts)[-2:] + ([ended_by] if ended_by else [])
    return ids


def load(db: Connection, ontology: Ontology, ids: Iterable[int], wanted: Filter) -> dict[int, Candidate]:
    rows = db.execute(
        f"""SELECT f.fact_id, ' ' || words || ' ', ' ' || parts || ' ', ' ' || cues || ' ',
                   max(0, min(1, CAST(coalesce(f.trust_score, 0.5) AS REAL))), state = 'read', d.outdated_by
            FROM facts f CROSS JOIN bridge_facts USING (fact_id)
            CROSS JOIN bridge_search s ON s.rowid = f.fact_id
            LEFT JOIN bridge_dates d ON d.fact_id = f.fact_id
            WHERE f.fact_id IN (SELECT value FROM json_each(:ids)) AND {_WANTED}""",
        {"ids": listed(ids), **asdict(wanted)},
    )
    found = {row[0]: Candidate(*row) for row in rows}
    each = (listed(found),)
    links = f"""SELECT fact_id, uid, type FROM bridge_links JOIN bridge_entities ON uid = entity
                WHERE fact_id IN {EACH}"""
    for fact_id, uid, kind in db.execute(links, each):
        found[fact_id].entities[uid] = ontology.type_named(kind).family
    for fact_id, said in support_of(db, found):
        found[fact_id].said.append(said)
    return found


def support_of(db: Connection, ids: Iterable[int]) -> list[tuple[int, Support]]:
    rows = db.execute(
        f"""SELECT fact_id, source, relation, target, ended, iif(ended OR ended_by = fact_id, NULL, ended_by)
            FROM bridge_support LEFT JOIN bridge_edges e USING (source, relation, target)
            WHERE fact_id IN {EACH} AND (ended OR e.current IS NOT NULL)""",
        (listed(ids),),
    )
    return [(row[0], Support(*row[1:])) for row in rows]
