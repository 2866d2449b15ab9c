"""What a sync would change, found by doing it to a copy of the store."""

from collections.abc import Iterator
from sqlite3 import Connection

from bridge.core import cleanup, refresh
from bridge.core.context import Context
from bridge.extract import estimate_cost, model_status
from bridge.mirror.service import Mirror
from bridge.store.secrets import mask_known

# Each row of the host's tables as a line. Names stand for ids, so that only real changes show.
_ROWS = (
    """SELECT printf('entity %s (%s)', name, entity_type) || coalesce(', also ' || nullif(aliases, ''), '')
       FROM entities""",
    """SELECT printf('edge %s %s %s', coalesce(s.name, '?'), relation, coalesce(t.name, '?'))
              || iif(fact_id > 0, printf(' (fact %d)', fact_id), '')
       FROM entity_relations LEFT JOIN entities s ON s.entity_id = source_entity
                             LEFT JOIN entities t ON t.entity_id = target_entity""",
    """SELECT printf('link %s to fact %d', coalesce(name, '?'), fact_id)
       FROM fact_entities LEFT JOIN entities USING (entity_id)""",
)


def rehearse(ctx: Context, *, full: bool, force: bool) -> Iterator[str]:
    """The lines of the plan. Neither the store, the model nor Trilium is written to."""
    with ctx.scratch_copy() as copy:
        with copy.store.read() as db:
            before = _rows(db)
        refresh.refresh(copy, full=full)
        yield from _reading(copy)
        if report := cleanup.unreported(copy):
            yield cleanup.format_report(report)
        with copy.store.read() as db:
            changes = [
                f"  {'+' if line in new else '-'} {mask_known(db, line)}"
                for old, new in zip(before, _rows(db), strict=True)
                for line in sorted(old ^ new)
            ]
        yield (
            f"Store: {len(changes):,} rows would be added (+) or removed (-)."
            if changes
            else "Store: no change."
        )
        yield from changes
        if ctx.settings.trilium:
            with Mirror(copy) as mirror:
                plan = mirror.plan(full, force)
            yield f"Trilium: {len(plan):,} changes." if plan else "Trilium: no change."
            yield from (f"  {change}" for change in plan)


def _rows(db: Connection) -> list[set[str]]:
    return [{line for (line,) in db.execute(query)} for query in _ROWS]


def _reading(ctx: Context) -> Iterator[str]:
    model = model_status(ctx)
    if model.model and model.waiting:
        with ctx.store.read() as db:
            (size,) = db.execute(
                "SELECT total(length(text)) FROM bridge_facts WHERE state = 'waiting'"
            ).fetchone()
        cost = estimate_cost(ctx, model.waiting, int(size))
        yield (
            f"Model: {model.waiting:,} facts would go to {model.model}, in about {cost.calls:,} calls and "
            f"{cost.tokens:,} tokens. What it would find is not shown below; `sync --preview` shows that too."
        )
