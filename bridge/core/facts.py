"""Adding, changing and forgetting facts."""

from collections.abc import Iterable, Sequence

from bridge.core import refresh
from bridge.core.context import Context
from bridge.store import facts, readings
from bridge.store.facts import Added, NewFact
from bridge.store.sql import column

DEFAULT_TRUST = 0.5


def add(ctx: Context, fact: NewFact) -> Added:
    """Returns at once; the next cycle has the fact read."""
    return add_many(ctx, [fact])[0]


def add_many(ctx: Context, new: Iterable[NewFact]) -> list[Added]:
    """All of them, in order, or none."""
    trust = ctx.hermes.default_trust if ctx.hermes else DEFAULT_TRUST
    with ctx.store.write() as db:
        return [facts.insert(db, fact, trust) for fact in new]


def edit(
    ctx: Context,
    fact_id: int,
    content: str | None = None,
    category: str | None = None,
    tags: str | None = None,
) -> None:
    with ctx.store.write() as db:
        facts.update(db, fact_id, content, category, tags)


def forget(ctx: Context, fact_ids: Sequence[int]) -> None:
    """Remove facts, all or none, with their readings and whatever else was made from them."""
    from bridge.store.derive.scan import scan
    from bridge.store.publish import aside

    with ctx.store.write() as db:
        names = {}
        for fact_id in dict.fromkeys(fact_ids):
            facts.delete(db, fact_id)
            names[fact_id] = column(db, "SELECT key FROM bridge_host_names WHERE fact_id = ?", fact_id)
    refresh.catch_up(ctx)
    with ctx.store.session() as db:
        scan(db)  # or the names that went would linger in the queue
    with ctx.store.write() as db:
        for fact_id, keys in names.items():
            readings.purge(db, fact_id)
            aside.purge(db, fact_id, keys)
        # Those of merged and rejected entities wait for an undo, and may quote what is now forgotten.
        db.execute(
            """DELETE FROM bridge_profiles
               WHERE by = 'model' AND entity NOT IN (SELECT uid FROM bridge_entities)"""
        )
