"""Open questions about the graph: finding, answering and dismissing them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from sqlite3 import Connection

from bridge.config import Language
from bridge.core import decisions
from bridge.core.context import Context
from bridge.core.review import contradictions, duplicates, gaps, repeats, standing, types
from bridge.core.review.scope import Scope
from bridge.errors import NotFoundError, UsageError
from bridge.graph.model import Decision, Ruling
from bridge.graph.questions import KINDS, Question, ranked
from bridge.ontology import Ontology
from bridge.store import journal

PAGE = 10

_FINDERS: dict[str, Callable[[Scope], Iterable[Question]]] = {
    "junk": standing.junk,
    "contradiction": contradictions.contradictions,
    "duplicate": duplicates.duplicates,
    "conflict": repeats.conflicts,
    "role": types.roles,
    "type": types.doubtful,
    "orphan": standing.orphans,
    "hub": gaps.unattached,
    "missing": gaps.missing,
    "provisional": standing.provisional,
    "repeat": repeats.repeats,
}


def questions(
    db: Connection,
    ontology: Ontology,
    language: Language,
    limit: int | None = PAGE,
    about: Iterable[str] | None = None,
    kinds: Collection[str] = (),
) -> list[Question]:
    """The most pressing open questions, or those `about` some uids. With no limit, old facts count too."""
    scope = Scope(
        db, ontology, language, None if about is None else list(about), limit is None or bool(kinds)
    )
    found = [
        question
        for kind in KINDS
        if kind in (kinds or KINDS)
        for question in islice(_open(scope, kind), limit)
    ]
    return ranked(found)[:limit]


def _open(scope: Scope, kind: str) -> Iterator[Question]:
    if not journal.has_ruled(scope.db, kind, "dismiss"):
        for question in _FINDERS[kind](scope):
            if not journal.has_ruled(scope.db, question.id, "dismiss"):
                yield question


def hubs(db: Connection, ontology: Ontology, language: Language) -> list[gaps.HubInUse]:
    return gaps.hubs(Scope(db, ontology, language, None, False))


def find(ctx: Context, question_id: str) -> Question:
    kind = question_id.partition("-")[0]
    language = ctx.language
    with ctx.store.read() as db:
        asked = _open(Scope(db, ctx.ontology, language, None, True), kind) if kind in KINDS else ()
        for question in asked:
            if question.id == question_id:
                return question
    raise NotFoundError(f"No open question has the id {question_id}. `seraph-bridge review` lists them.")


def answer(ctx: Context, question_id: str, choice: int = 1, by: str = "cli") -> Decision:
    """Give one of a question's answers, counted from 1, as a single decision."""
    question = find(ctx, question_id)
    if not question.answers:
        raise UsageError(f"Question {question_id} has no ready answer. Settle it with: {question.hint}")
    if not 1 <= choice <= len(question.answers):
        raise UsageError(
            f"Question {question_id} has answers 1 to {len(question.answers)}. Choose one of them."
        )
    return decisions.decide(ctx, question.answers[choice - 1].rulings, by)


def dismiss(ctx: Context, ids_or_kinds: Sequence[str], by: str = "cli") -> Decision:
    """Never ask these questions, or questions of these kinds, again."""
    texts = [text if text in KINDS else find(ctx, text).id for text in ids_or_kinds]
    return decisions.decide(ctx, [Ruling("dismiss", text=text) for text in texts], by)
