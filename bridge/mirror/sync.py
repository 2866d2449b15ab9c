"""The order of one pass: look, write, retire, report."""

from collections import Counter

from bridge.mirror import board, ledger
from bridge.mirror.drain import Progress, drain, mark_stale
from bridge.mirror.outcome import Outcome
from bridge.mirror.pages import desired
from bridge.mirror.pages.review_notes import open_questions
from bridge.mirror.plan import BRAKE_SHARE
from bridge.mirror.retire import retire
from bridge.mirror.run import Run
from bridge.mirror.survey import survey


def reconcile(run: Run) -> None:
    """Make due every note that differs, from our memory of it in Trilium or from the graph."""
    survey(run)
    with run.ctx.store.read() as db:
        keys = desired.memory_keys(db)
        keys += set(ledger.keys(db, run.layout.ids)).difference(keys)
    mark_stale(run, keys)
    review(run)
    board.post(run.ctx.store, fingerprint=run.layout.fingerprint)


def review(run: Run) -> None:
    """Bring up to date what is drawn from the whole graph: the open questions, and the hubs' maps."""
    store = run.ctx.store
    with store.read() as db:
        questions = open_questions(db, run.layout)
    board.post(store, questions=questions)
    with store.read() as db:
        keys = {*desired.part_keys(db, run.layout), *ledger.keys(db, run.layout.ids, "p")}
    mark_stale(run, sorted(keys))


def converge(run: Run, *, force: bool, progress: Progress | None = None) -> None:
    _write(run, force, progress)
    if run.skipped and not run.is_stopped:
        # A note was edited, or a write was refused: Trilium is not as we thought.
        run.skipped.clear()
        run.refused.clear()
        survey(run)
        review(run)
        _write(run, force, progress)


def _write(run: Run, force: bool, progress: Progress | None) -> None:
    drain(run, progress)
    while not run.is_stopped and retire(run, force=force):
        drain(run)


def conclude(run: Run, resyncs: int) -> Outcome:
    """Put the outcome on the Resync note. `resyncs` is the number of ticks that this pass answers."""
    store, outcome = run.ctx.store, outcome_of(run)
    if outcome.changed:
        board.post(store, last_change=(board.now(), outcome))
    if resyncs and not run.is_stopped:
        with store.write() as db:
            left = max(board.load(db).resyncs - resyncs, 0)
            board.update(db, resyncs=left, last_resync=(board.now(), outcome.changed))
    mark_stale(run, ["resync"])
    drain(run)
    if run.has_written:
        run.generation.advance()
    return outcome_of(run)


def outcome_of(run: Run) -> Outcome:
    counts = Counter(run.actions.values())
    with run.ctx.store.read() as db:
        deletions, edits = board.load(db).held_deletions, len(ledger.with_fate(db, "held"))
    written = (counts["create"], counts["update"], counts["delete"], counts["archive"])
    return Outcome(*written, run.decisions, deletions, edits, _problems(deletions, edits))


def _problems(deletions: int, edits: int) -> tuple[str, ...]:
    problems = []
    if deletions:
        problems.append(
            f"{deletions} notes are due to be deleted, which is over {BRAKE_SHARE:.0%} of the "
            "mirror; if that is right, run `seraph-bridge sync --force`."
        )
    if edits:
        problems.append(
            f"{edits} notes were edited at once in Trilium; apply or discard the edits on the Resync note."
        )
    return tuple(problems)
