"""What a search for questions looks at, and how it words what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, TypeVar

from bridge.config import Language
from bridge.graph.model import Entity, Ruling
from bridge.graph.questions import Question, answers_to, question_id
from bridge.ontology import Ontology
from bridge.store import views
from bridge.store.sql import EACH, listed

FACTS_CITED = 2

T = TypeVar("T")


@dataclass(frozen=True)
class Scope:
    db: Connection
    ontology: Ontology
    language: Language
    about: list[str] | None
    """The uids to ask about; None for the whole graph."""
    thorough: bool
    """Whether to compare old facts too."""
    _found: dict[object, Any] = field(default_factory=dict)

    def once(self, search: Callable[["Scope"], T]) -> T:
        """A search that several kinds of question share."""
        if search not in self._found:
            self._found[search] = search(self)
        found: T = self._found[search]
        return found

    def rows(self, query: str, column: str, *values: object) -> list[Any]:
        """Run a query whose `{about}`, after its other parameters, narrows `column` to the scope.

        A plus before a column in these queries keeps SQLite from choosing that column's index instead.
        """
        if self.about is None:
            return self.db.execute(query.replace("{about}", "1"), values).fetchall()
        narrowed = query.replace("{about}", f"{column} IN {EACH}")
        return self.db.execute(narrowed, (*values, listed(self.about))).fetchall()

    def entity(self, uid: str) -> Entity:
        return views.entities(self.db, [uid])[uid]

    def say(self, key: str, /, **values: object) -> str:
        return self.ontology.phrase(key, self.language, **values)

    def label(self, type: str) -> str:
        return self.ontology.type_named(type).label[self.language]

    def verb(self, relation: str) -> str:
        return self.ontology.relation_named(relation).forward[self.language]

    def cite(self, *uids: str) -> list[int]:
        return [fact for uid in uids for fact in views.facts_of(self.db, uid, FACTS_CITED)]


def ask(
    kind: str,
    subject: Sequence[str],
    text: str,
    entities: Iterable[str],
    *choices: Sequence[Ruling],
    evidence: Iterable[str] = (),
    facts: Iterable[int] = (),
    hint: str = "",
) -> Question:
    name = question_id(kind, subject)
    cited = tuple(dict.fromkeys(facts))
    return Question(
        name, kind, text, tuple(entities), tuple(evidence), cited, answers_to(name, choices), hint
    )
