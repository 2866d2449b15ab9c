"""Fitting a relation, as someone worded it, to the ontology and to the types at its ends."""

from functools import lru_cache

from bridge.ontology import Ontology

Oriented = tuple[str, bool]
"""A relation's name, and whether its ends change places."""

_NO, _RARE, _USUAL = 0, 1, 2
_NARROW = 3
"""The most types that an end can list and still say something about its entity."""


def orient(source_type: str, relation: str, target_type: str, ontology: Ontology) -> Oriented | None:
    """The likeliest meaning that fits the ends. An empty type fits anywhere."""
    return next(iter(fitting(source_type, relation, target_type, ontology)), None)


@lru_cache(maxsize=2048)
def fitting(source_type: str, relation: str, target_type: str, ontology: Ontology) -> tuple[Oriented, ...]:
    """Every meaning that fits, likeliest first: as said, then turned round, then a neighbouring relation."""

    def fit(meaning: Oriented) -> int:
        name, flipped = meaning
        entry = ontology.relation_named(name)
        source, target = (target_type, source_type) if flipped else (source_type, target_type)
        return _fit(source, entry.source, entry.rare_source, ontology) * _fit(
            target, entry.target, entry.rare_target, ontology
        )

    said = ontology.meanings(relation)
    near = [(other, flipped) for name, flipped in said for other in ontology.relation_named(name).otherwise]
    ranked = sorted(filter(fit, said), key=fit, reverse=True)
    ranked += [meaning for meaning in _turned(said) + near + _turned(near) if fit(meaning) == _USUAL * _USUAL]
    ranked += filter(fit, near)
    return tuple(dict.fromkeys(ranked))


def implied_type(relation: str, at_source: bool, ontology: Ontology) -> str:
    """The type that a relation suggests for one of its ends, if it suggests any."""
    name, flipped = ontology.normalise_relation(relation) or ("", False)
    entry = ontology.relation_named(name)
    usual = entry.source if at_source != flipped else entry.target
    return usual[0] if 0 < len(usual) <= _NARROW and usual[0] in ontology.types else ""


def is_typed_end(type: str, relation: str, at_source: bool, ontology: Ontology) -> bool:
    """Whether an edge speaks for the type at one end, as `has_ip` does and `uses` does not."""
    entry = ontology.relation_named(relation)
    fits = entry.source + entry.rare_source if at_source else entry.target + entry.rare_target
    is_narrow = any(0 < len(end) <= _NARROW for end in (entry.source, entry.target))
    return is_narrow and not {type, ontology.type_named(type).family}.isdisjoint(fits)


def _turned(meanings: list[Oriented]) -> list[Oriented]:
    return [(name, not flipped) for name, flipped in meanings]


def _fit(type: str, usual: tuple[str, ...], rare: tuple[str, ...], ontology: Ontology) -> int:
    if not usual or not type:
        return _USUAL
    if type not in ontology.placed_types:
        return _RARE
    names = {type, ontology.types[type].family}
    return _USUAL if names.intersection(usual) else _RARE if names.intersection(rare) else _NO
