"""What the mappings say: types, relations, well-known names, noise and modelling principles."""

from bridge.ontology.files import load_mapping
from bridge.ontology.lookup import Ontology, load_ontology
from bridge.ontology.schema import EntityType, Expectation, Hub, Principle, Relation

__all__ = [
    "EntityType",
    "Expectation",
    "Hub",
    "Ontology",
    "Principle",
    "Relation",
    "load_mapping",
    "load_ontology",
]
