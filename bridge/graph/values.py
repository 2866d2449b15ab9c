"""Properties: what a reading may say of them, which values hold now, and an entity's status."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from bridge import redact
from bridge.graph import dates
from bridge.graph.dates import Moment
from bridge.graph.gate import UNREAL, edge_name
from bridge.graph.gate.candidates import Candidates
from bridge.graph.groups import spelling_keys
from bridge.graph.model import Evidence, Mention, Reading, Refusal, Value, ValueClaim, source_of
from bridge.names import name_key
from bridge.ontology import Ontology, Property

STATUS = "status"
PLANNED, ACTIVE, IDLE, RETIRED = "planned", "active", "idle", "retired"
ABSENT = (PLANNED, RETIRED)
"""Such things are off the maps, out of `impact`, and never asked about."""
INHERENT = "has_repo"
"""The relation that holds of a thing whether or not it is in use."""

BAD_DATE, UNKNOWN_KEY, NO_CHOICE = "not a date", "unknown property", "not one of its values"
UNGROUNDED, NO_ENTITY, WRONG_TYPE = "value not in the text", "property of no entity", "not for this type"
REASONS = (BAD_DATE, UNKNOWN_KEY, NO_CHOICE, UNGROUNDED, NO_ENTITY, WRONG_TYPE)
"""For these there is no name to `keep`."""

_LONGEST_VALUE = 200
_SEPARATOR = re.compile(r"\s*[,，、;]\s*")
_SAYS_ENDED = re.compile(
    r"\b(?:no longer|any ?more|instead of|stopped|quit|gave up|given up|replaced"
    r"|(?:mov|switch|chang|migrat|reschedul)\w+ (?:\S+ ){0,6}from)\b"
    r"|不再|戒[了掉]|取代|从.{1,20}[搬换改迁]"
).search


class Said(NamedTuple):
    """One source's word on one property."""

    moment: Moment
    value: str
    many: bool


def weigh(text: str, reading: Reading, evidence: Evidence, ontology: Ontology) -> Evidence:
    """The evidence with the reading's date and values. What fails is refused alone."""
    refusals, when = [], dates.iso(reading.when)
    if reading.when and not when:
        refusals.append(Refusal(f"when: {reading.when}", BAD_DATE))
    claims = []
    for verdict in _judged(name_key(text), reading, evidence, ontology) if reading.properties else ():
        if isinstance(verdict, Refusal):
            refusals.append(verdict)
        else:
            claims.append(verdict)
    statuses = {claim.entity: claim.value for claim in claims if claim.key == STATUS}
    # What a fact says of a thing that it only plans is part of the plan.
    plans = [
        claim
        for claim in evidence.claims
        if not (claim.ended or claim.relation == INHERENT)
        and any(statuses.get(end) == PLANNED for end in (claim.source, claim.target) if end)
    ]
    refusals += (
        Refusal(edge_name(c.source.name, c.relation, c.target.name if c.target else None), UNREAL)
        for c in plans
    )
    return replace(
        evidence,
        claims=tuple(claim for claim in evidence.claims if claim not in plans),
        refusals=(*evidence.refusals, *refusals),
        values=tuple(
            claim for claim in claims if claim.key != STATUS or statuses[claim.entity] == claim.value
        ),
        when=when or "",
        ends=bool(reading.ended or RETIRED in statuses.values() or _SAYS_ENDED(text.casefold())),
    )


def _judged(
    text: str, reading: Reading, evidence: Evidence, ontology: Ontology
) -> Iterator[ValueClaim | Refusal]:
    candidates = Candidates(reading, ontology)
    named = [mention for mention in evidence.mentions if mention.standing != "referred"]
    by_key = {key: mention for mention in reversed(named) for key in spelling_keys(mention)}
    for name, key, given in reading.properties:
        called = candidates.called(name)
        keys = map(
            name_key, (*(each.name for each in called), name, *(f for each in called for f in each.forms))
        )
        entity, kind = next(filter(None, map(by_key.get, keys)), None), ontology.property_called(key)
        for raw in _cut(kind, given, text) if kind else [given]:
            value = kind and normalised(kind, raw)
            if kind is None or entity is None:
                reason = NO_ENTITY if kind else UNKNOWN_KEY
            elif not _fits(kind, entity, ontology):
                reason = WRONG_TYPE
            elif not value:
                reason = NO_CHOICE if kind.choices else BAD_DATE if kind.kind == "date" else UNGROUNDED
            elif kind.choices or kind.kind == "date" or stands_in(value, text):
                yield ValueClaim(entity, kind.name, value, kind.many)
                continue
            else:
                reason = UNGROUNDED
            yield Refusal(f"{name}: {key} = {raw}", reason)


def _cut(kind: Property, given: str, text: str) -> list[str]:
    """A model words a value its own way: "53 (DNS)", "€6 monthly"."""
    is_wordy = kind.core and (kind.many or not stands_in(given, text))
    cores = [match[0] for match in re.finditer(kind.core, given)] if is_wordy else []
    return cores or parts(kind, given)


def _fits(kind: Property, entity: Mention, ontology: Ontology) -> bool:
    names = {entity.type, ontology.type_named(entity.type).family}
    return not kind.types or not entity.type or not names.isdisjoint(kind.types)


def parts(kind: Property, given: str) -> list[str]:
    return list(filter(None, _SEPARATOR.split(given))) if kind.many else [given]


def normalised(kind: Property, given: str) -> str | None:
    """The value as it is stored, if the property can have it."""
    value = " ".join(given.split())
    if kind.choices:
        word = name_key(value)
        return next((name for name, words in kind.choices.items() if word == name or word in words), None)
    if kind.kind == "date":
        return dates.iso(value)
    return value if 0 < len(value) <= _LONGEST_VALUE and redact.MASK not in value else None


def stands_in(value: str, folded: str) -> bool:
    """However it is spaced, but 80 is not in 8080, nor 1.2 in 1.2.3."""
    key = _same(value)
    before = r"(?<!\d)(?<!\d\.)" * key[:1].isdigit()
    after = r"(?!\d|\.\d)" * key[-1:].isdigit()
    return bool(key and re.search(before + " ?".join(map(re.escape, key)) + after, folded))


def _same(value: str) -> str:
    return re.sub(r"^v(?=\d)", "", name_key(value).replace(" ", ""))


def history(key: str, said: Sequence[Said], takes_back: Callable[[int, Said], bool]) -> list[Value]:
    """A property's values, oldest first. One of many ends only by a decision, or if taken back."""
    runs: list[tuple[list[Said], Moment | None]] = []
    holding: dict[str, list[Said]] = {}
    for at, group in groupby(_in_order(said, takes_back), lambda each: each.moment):
        now = {_same(each.value): each for each in group}
        for same in holding.keys() - now.keys():
            last = holding[same][-1]
            if not last.many or at.is_decision or takes_back(at.source, last):
                runs.append((holding.pop(same), at))
        for same, each in now.items():
            holding.setdefault(same, []).append(each)
    runs.sort(key=lambda run: run[0][0])
    return [
        Value(
            key,
            run[-1].value,
            end is None,
            tuple(each.moment.source for each in run if each.moment.source > 0),
            run[0].moment.date,
            end.date if end else None,
            source_of(run[-1].moment.source)[1] if run[-1].moment.is_decision else None,
        )
        for run, end in (*runs, *((run, None) for run in holding.values()))
        if run[-1].value
    ]


def _in_order(said: Sequence[Said], takes_back: Callable[[int, Said], bool]) -> list[Said]:
    """By date, except that "went from 1 to 2 last week" follows the undated "is 1" that was known first."""
    ordered = sorted(said)
    newest = ordered[-1]
    enders = [
        each.moment
        for each in ordered
        if each.moment != newest.moment
        and each.moment.ends(newest.moment)
        and _same(each.value) != _same(newest.value)
        and takes_back(each.moment.source, newest)
    ]
    return sorted(ordered, key=lambda each: each.moment in enders[-1:])


def status_of(said: Sequence[Said], relations: set[str], placed: Callable[[], Moment | None]) -> str | None:
    """`relations` are of current edges. `placed` is when it was last said to run, or to run something."""
    ordered = sorted(each for each in said if each.value or each.moment.is_decision)
    if ordered and ordered[-1].moment.is_decision and ordered[-1].value:
        return ordered[-1].value
    last = None
    for each in (each for each in ordered if not each.moment.is_decision):
        if each.value != PLANNED or last is None or last.value in ABSENT:
            last = each
    if last is None:
        return ACTIVE if relations else None
    if last.value in ABSENT:
        # A retirement has ended the edges that it could; any that is left shows the thing in use.
        return ACTIVE if relations - {INHERENT} else last.value
    if last.value == IDLE and (since := placed()) and not last.moment.ends(since):
        return ACTIVE
    return last.value
