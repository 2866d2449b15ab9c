"""The gate: what one reading of one fact is allowed to support."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bridge.graph.admission import UNGROUNDED, Admission, Tie
from bridge.graph.candidates import Candidate, Candidates
from bridge.graph.model import Claim, Evidence, Mention, Reading, Refusal
from bridge.graph.noise import refusal
from bridge.graph.relations import fitting, is_typed_end, orient
from bridge.graph.shapes import domains_in, is_address, is_placeholder, shape_type
from bridge.graph.wording import Wording
from bridge.names import name_key
from bridge.ontology import Ontology

__all__ = ["VERSION", "orient", "refusal", "self_evident", "weigh"]

VERSION = 1
"""Raise it when the rules change, so that stored readings are weighed again."""

_PAST = re.compile(r"^(?:no[ _]longer|formerly|previously|used[ _]to)[ _]|^不再", re.I)
_UNREAL = re.compile(
    r"(?:^|_)(?:not|no|never|doesn|isn|cannot|plans?|planned|planning|will|would|might|may|wants|considers"
    r"|considering|redacted)(?:_|$)|^(?:不|没|未|计划|打算|考虑)"
).search


class _Link(NamedTuple):
    source: Candidate
    relation: str
    target: Candidate | None
    ended: bool


def weigh(text: str, reading: Reading, ontology: Ontology, vouched: Callable[[str], bool]) -> Evidence:
    """The names and edges of a reading that hold up. A vouched key need only be in the text."""
    wording = Wording(text, ontology)
    candidates = Candidates(reading, ontology)
    links = list(_links(reading, candidates, ontology))
    ties = _ties(links, ontology)
    admission = Admission(wording, candidates, ontology, vouched)

    ending = {end for link in links if link.ended for end in (link.source, link.target)}
    admitted: dict[Candidate, Mention] = {}
    refusals: dict[str, Refusal] = {}
    for candidate in candidates.all:
        verdict = admission.judge(candidate, ties.get(candidate, Tie.NONE))
        if isinstance(verdict, Mention):
            admitted[candidate] = verdict
        elif verdict.reason == UNGROUNDED and candidate in ending:
            admitted[candidate] = Mention(candidate.name, candidate.type, standing="referred")
        elif candidate.key:
            refusals[candidate.key] = verdict
            if admission.may_be_known(candidate, verdict):
                admitted[candidate] = Mention(candidate.name, "", standing="scanned")

    def is_sure(end: Candidate | None) -> bool:
        return end is not None and (end in ties or end.known or end.shaped or vouched(end.key))

    claims = [
        Claim(
            admitted[link.source], link.relation, admitted[link.target] if link.target else None, link.ended
        )
        for link in links
        if _holds(link, admitted)
        and (link.relation not in ontology.noise.vague or (is_sure(link.source) and is_sure(link.target)))
    ]
    mentions = {name_key(mention.name): mention for mention in _self_evident(wording, ontology)}
    for mention in admitted.values():
        mentions.pop(name_key(mention.name), None)
    return Evidence(
        tuple(dict.fromkeys([*admitted.values(), *mentions.values()])),
        tuple(dict.fromkeys(claims)),
        tuple(verdict for key, verdict in refusals.items() if key not in mentions),
    )


def self_evident(text: str, ontology: Ontology) -> tuple[Mention, ...]:
    """The addresses, domains and mail addresses in a text, which need no model."""
    return _self_evident(Wording(text, ontology), ontology)


def _self_evident(wording: Wording, ontology: Ontology) -> tuple[Mention, ...]:
    names = [address for address in wording.addresses if not is_placeholder(address)]
    names += (name for name in domains_in(wording.folded, ontology) if not ontology.forms_of(name))
    return tuple(Mention(name, shape_type(name, ontology) or "") for name in dict.fromkeys(names))


def _links(reading: Reading, candidates: Candidates, ontology: Ontology) -> Iterator[_Link]:
    """The reading's relations between candidates, normalised. Those that cannot fit are left out."""
    for ended, triples in ((False, reading.relations), (True, reading.ended)):
        for source, said, target in triples:
            relation, past = _PAST.subn("", said)
            link = _fitted(source, relation, target, candidates, ontology) if ended or target else None
            if link and (link.relation in ontology.relations or not _UNREAL(link.relation)):
                yield link._replace(ended=ended or bool(past))


def _fitted(
    source: str, relation: str, target: str | None, candidates: Candidates, ontology: Ontology
) -> _Link | None:
    options: list[tuple[int, _Link]] = []
    targets: list[Candidate | None] = [*candidates.called(target)] if target else [None]
    for first in candidates.called(source):
        for second in targets:
            types = (end.type if end and not end.guessed else "" for end in (first, second))
            for name, flipped in (
                fitting(next(types), relation, next(types), ontology) if first is not second else ()
            ):
                start, end = (second, first) if flipped else (first, second)
                if start and (name != "has_ip" or end is None or is_address(end.name)):
                    as_said = (name, flipped) in ontology.meanings(relation)
                    options.append((not as_said, _Link(start, name, end, False)))
                    break
    return min(options, key=lambda option: option[0])[1] if options else None


def _ties(links: list[_Link], ontology: Ontology) -> dict[Candidate, Tie]:
    ties: dict[Candidate, Tie] = {}
    for link in links:
        if link.relation not in ontology.noise.vague:
            for end, at_source in ((link.source, True), (link.target, False)):
                if end:
                    typed = is_typed_end(end.type, link.relation, at_source, ontology)
                    ties[end] = max(ties.get(end, Tie.NONE), Tie.TYPED if typed else Tie.LOOSE)
    return ties


def _holds(link: _Link, admitted: dict[Candidate, Mention]) -> bool:
    """An ending may reach one thing that the text does not name; nothing else may."""
    ends = [admitted.get(end) for end in (link.source, link.target) if end]
    in_text = [end is not None and end.standing != "referred" for end in ends]
    return None not in ends and (any(in_text) if link.ended else all(in_text))
