"""The mirror's words in one language, from mappings/wording.yaml."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape
from msgspec import Struct

from bridge.config import Language
from bridge.graph.model import Ruling
from bridge.ontology import Ontology, load_mapping

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(Struct, frozen=True, forbid_unknown_fields=True):
    en: str
    zh: str = ""

    def text(self, language: Language) -> str:
        return self.zh if language == "zh" and self.zh else self.en


class Words:
    def __init__(self, ontology: Ontology, language: Language) -> None:
        self.language = language
        self._ontology = ontology
        phrases = load_mapping("wording", dict[str, Phrase], ontology.folder)
        self._texts = {key: phrase.text(language) for key, phrase in phrases.items()}

    def __call__(self, key: str, /, **values: object) -> str:
        return _filled(self._texts.get(key, key), values)

    def html(self, key: str, /, **values: str) -> Markup:
        """For phrases that hold links."""
        return Markup(_filled(escape(self(key)), {name: escape(value) for name, value in values.items()}))

    def type(self, name: str) -> str:
        return self._ontology.type_named(name).label[self.language]

    def folder(self, name: str) -> str:
        return self._ontology.type_named(name).folder[self.language]

    def relation(self, name: str, *, backward: bool = False) -> str:
        entry = self._ontology.relation_named(name)
        return (entry.backward if backward else entry.forward)[self.language]

    def rulings(self, rulings: Sequence[Ruling]) -> str:
        first = rulings[0]
        kind, relation = self.type(first.type), self.relation(first.relation)
        text = self(f"ruling_{first.kind}", name=first.name, other=first.other, type=kind, relation=relation)
        return text if len(rulings) == 1 else f"{text} ({self('more', count=len(rulings) - 1)})"


def _filled(template: str, values: dict[str, object]) -> str:
    # Not str.format: a stray brace in someone's own wording must not stop the mirror.
    return (
        _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template) if values else template
    )
