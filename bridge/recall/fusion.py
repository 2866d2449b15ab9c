"""From each channel's list to one order. No I/O."""

from collections.abc import Mapping

Scores = dict[int, float]

_WEIGHTS = {"cues": 0.9, "meaning": 0.75}
"""A model's word for a fact, or its vector, counts for a little less than the fact's own."""
_DOUBT = 0.5
"""Keeps the best of some poor matches from counting as a good one."""
_TRUST_SWING = 0.3
_OUTDATED = 0.85


def fuse(lists: Mapping[str, Scores]) -> dict[int, dict[str, float]]:
    """What each channel gives each fact. A fact's relevance is the sum of those, and is at most 1."""
    given: dict[int, dict[str, float]] = {}
    for channel, scores in lists.items():
        for fact_id, score in scores.items():
            if score > 0:
                given.setdefault(fact_id, {})[channel] = _WEIGHTS.get(channel, 1) * score
    best = max((sum(parts.values()) for parts in given.values()), default=0) + _DOUBT
    return {id_: {channel: part / best for channel, part in parts.items()} for id_, parts in given.items()}


def order(
    relevance: Scores, trust: Mapping[int, float], successors: Mapping[int, set[int]], limit: int
) -> list[tuple[int, float]]:
    """The best first. Trust and supersession move a fact, within bounds that relevance sets."""
    scores = {id_: value * (1 - _TRUST_SWING * (1 - trust[id_])) for id_, value in relevance.items()}
    for fact_id, score in list(scores.items()):
        # What replaced a fact answers in its place, and so on down a chain of changes.
        reached, newer = {fact_id}, successors.get(fact_id, set())
        while newer := (newer & trust.keys()) - reached:
            scores |= {each: max(scores.get(each, 0), score) for each in newer}
            reached |= newer
            newer = set().union(*(successors.get(each, ()) for each in newer))
    for fact_id in scores.keys() & successors.keys():
        scores[fact_id] *= _OUTDATED
    results = sorted(scores.items(), key=lambda result: (-result[1], -result[0]))
    _rescue(results, relevance, min(limit, 3) - 1)
    return results[:limit]


def _rescue(results: list[tuple[int, float]], relevance: Scores, place: int) -> None:
    """Keep the one fact that clearly answers best in sight, however distrusted or outdated it is."""
    near = 0.9 * max(relevance.values(), default=0)
    close = [index for index, (fact_id, _) in enumerate(results) if relevance.get(fact_id, 0) > near]
    if len(close) == 1 and close[0] > place:
        results.insert(place, (results.pop(close[0])[0], results[place][1]))
