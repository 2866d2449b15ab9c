"""Finding names and facts that may be the same, without comparing every pair."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from bridge.graph.likeness import are_siblings, is_short_form, squeezed
from bridge.names import HAN, name_key

_NEIGHBOURS = 3
_SHORTEST_MISSPELT = 6
_SAME_FACT = 0.7
_TERMS = re.compile(rf"\d+(?:[.:]\d+)*|[^\W{HAN}]+(?:'t)?|[{HAN}]").findall
_FILLERS = frozenset(
    [
        "a",
        "an",
        "the",
        "is",
        "are",
        "its",
        "now",
        "also",
        "still",
        "currently",
        "does",
        "do",
        *"的了是在上也都",
    ]
)
_DENIALS = frozenset(["not", "no", "never", "isn't", "doesn't", "cannot", "can't", "不", "没", "未"])


def alike_names(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of which the first may be the second respaced, cut short or misspelt.

    Such names stand side by side once they are sorted, either forwards or backwards.
    """
    forms = [(squeezed(key), key) for key in keys]
    for order in (sorted(forms), sorted((form[::-1], key) for form, key in forms)):
        for index, ((form, key), (next_form, next_key)) in enumerate(pairwise(order)):
            if next_form.startswith(form):
                for longer, other in order[index + 1 : index + 1 + _NEIGHBOURS]:
                    if longer.startswith(form) and is_short_form(key, other):
                        yield key, other
            elif form[:3] == next_form[:3] and _is_misspelt(form, next_form):
                yield key, next_key


def _is_misspelt(one: str, other: str) -> bool:
    """A letter left out or two swapped. A changed letter is more often another name."""
    if not (one + other).isalpha() or min(len(one), len(other)) < _SHORTEST_MISSPELT:
        return False
    same = sum(takewhile(bool, map(str.__eq__, one, other)))
    one, other = one[same:], other[same:]
    swapped = one[:2] == other[1::-1] and one[2:] == other[2:]
    return (swapped or one[1:] == other or one == other[1:]) and not are_siblings(one, other)


def terms_of(text: str) -> frozenset[str]:
    return frozenset(_TERMS(name_key(text))) - _FILLERS


def compare_facts(one: frozenset[str], other: frozenset[str]) -> str | None:
    """For the terms of two facts that say nearly the same: `repeat` or `conflict`."""
    numbers = {term for term in one ^ other if term[0].isdigit()}
    words = (one | other) - numbers - _DENIALS
    if not words or len(words & one & other) < _SAME_FACT * len(words):
        return None
    changed = not numbers.isdisjoint(one) and not numbers.isdisjoint(other)
    return "conflict" if changed or _DENIALS.isdisjoint(one) != _DENIALS.isdisjoint(other) else "repeat"
