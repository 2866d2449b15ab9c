"""Open questions as values, and their order."""

import hashlib
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from bridge.graph.model import Ruling
from bridge.graph.rulings import command_for, words_for

# Each kind with its rank: what is wrong comes before what is missing, and that before what is untidy.
KINDS = {
    "junk": 0,
    "contradiction": 1,
    "duplicate": 2,
    "conflict": 3,
    "role": 4,
    "type": 5,
    "orphan": 6,
    "hub": 6,
    "missing": 6,
    "provisional": 7,
    "repeat": 8,
}
_STEP = 2
"""How far each further question of a kind falls, so that one kind cannot fill the page."""


class Answer(Struct, frozen=True):
    label: str
    rulings: tuple[Ruling, ...]
    command: str


class Question(Struct, frozen=True):
    id: str
    kind: str
    text: str
    entities: tuple[str, ...] = ()
    """Uids."""
    evidence: tuple[str, ...] = ()
    facts: tuple[int, ...] = ()
    answers: tuple[Answer, ...] = ()
    """The likeliest first. There are none where only the owner can supply a name."""
    hint: str = ""
    """The command that settles a question without answers."""


def question_id(kind: str, subject: Sequence[str]) -> str:
    """The same question has the same id whenever it is asked, so that a dismissal holds."""
    digest = hashlib.sha256("\0".join(subject).encode()).hexdigest()
    return f"{kind}-{digest[:8]}" if subject else kind


def label_of(rulings: Sequence[Ruling]) -> str:
    return words_for(rulings[0]) + (f" (and {len(rulings) - 1} more)" if len(rulings) > 1 else "")


def answers_to(question: str, choices: Iterable[Sequence[Ruling]]) -> tuple[Answer, ...]:
    answers = []
    for number, rulings in enumerate(choices, 1):
        command = command_for(rulings[0])
        if len(rulings) > 1:
            choice = ["--choice", str(number)] if number > 1 else []
            command = shlex.join(["seraph-bridge", "review", "--accept", question, *choice])
        answers.append(Answer(label_of(rulings), tuple(rulings), command))
    return tuple(answers)


def ranked(questions: Iterable[Question]) -> list[Question]:
    """The most pressing first. Those of one kind keep their order."""
    seen: Counter[str] = Counter()

    def rank(question: Question) -> int:
        seen[question.kind] += 1
        return KINDS[question.kind] + _STEP * seen[question.kind]

    return sorted(questions, key=rank)
