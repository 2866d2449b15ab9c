"""Which results an agent may be taken to have used."""

from collections.abc import Sequence
from sqlite3 import Connection

from bridge.graph.model import Fact
from bridge.recall import stopwords
from bridge.recall.hits import Hit
from bridge.recall.terms import cut, is_identifier, stem
from bridge.store import views

_TOP = 3
_NEAR_THE_BEST = 0.9
_ECHO = 0.4


def top_hits(hits: Sequence[Hit]) -> list[int]:
    """The first result, and the next two if they are about as good. Ended knowledge earns nothing."""
    return [
        hit.fact.id for hit in hits[:_TOP] if hit.score >= hits[0].score * _NEAR_THE_BEST and not hit.ended
    ]


def used_in(db: Connection, facts: Sequence[Fact], question: str, answer: str) -> list[int]:
    """The facts, best first, from which the answer took a name, a value or much of the wording.

    What the question already said proves nothing, and what one fact supplied is not credited to the next.
    """
    given, answered = _marks(db, question), _marks(db, answer)
    used = []
    for fact in facts:
        news = _marks(db, fact.text) - given
        taken = news & answered
        if any(map(is_identifier, taken)) or len(taken) >= max(2, _ECHO * len(news)):
            used.append(fact.id)
            given |= taken
    return used


def _marks(db: Connection, text: str) -> set[str]:
    """A text's telling terms, and its entities in whatever form it names them."""
    words = (word for word in cut(stopwords.CHINESE.sub(" ", text)).words if word not in stopwords.ENGLISH)
    terms = {stem(word) for word in words if stopwords.PARTICLES.isdisjoint(word)}
    return terms | {f"entity:{uid}" for uid in views.names_in(db, text).values()}
