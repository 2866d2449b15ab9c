"""An entity's values and status, and the endings that its retirement implies."""

from sqlite3 import Connection

from bridge.engine import invalidation
from bridge.graph import values
from bridge.graph.dates import Moment
from bridge.graph.edges import Ending, derive_edge
from bridge.graph.model import Triple
from bridge.graph.values import RETIRED, STATUS, Said
from bridge.store import queue, views
from bridge.store.queue import Work
from bridge.store.sql import EACH, column, listed, scalar

PLACING = "runs_on"


def link_values(db: Connection, source_id: int) -> None:
    """Its date or its entities may have changed too, so whatever it speaks of is looked at again."""
    before = db.execute("DELETE FROM bridge_values WHERE fact_id = ? RETURNING entity, key", (source_id,))
    touched = set(before.fetchall())
    touched.update(
        db.execute(
            """INSERT OR IGNORE INTO bridge_values
               SELECT entity, key, value, fact_id, many FROM bridge_value_claims
               JOIN bridge_spellings USING (spelling_id) WHERE fact_id = ? AND entity IS NOT NULL
               RETURNING entity, key""",
            (source_id,),
        ).fetchall()
    )
    for uid, key in touched:
        if key == STATUS:
            invalidation.edges_in_doubt(db, uid)
    uids = {uid for uid, _ in touched}
    queue.push(db, Work.CONFIRM, uids)
    invalidation.entity_changed(db, uids, published=False)


def status_of(db: Connection, uid: str) -> str | None:
    def placed() -> Moment | None:
        edges = (edge for edge in views.edges_of(db, uid) if edge.current and edge.relation == PLACING)
        return max(
            views.moments(db, {fact for edge in edges for fact in edge.facts[-1:]}).values(), default=None
        )

    query = """SELECT relation FROM bridge_edges WHERE source = ?1 AND current = 1
               UNION ALL SELECT relation FROM bridge_edges WHERE target = ?1 AND current = 1 LIMIT ?2"""
    said = _statuses(db, uid)
    return values.status_of(said, set(column(db, query, uid, -1 if said else 1)), placed)


def has_status(db: Connection, uid: str) -> bool:
    return bool(scalar(db, "SELECT 1 FROM bridge_values WHERE entity = ? AND key = ?", uid, STATUS))


def support(db: Connection, triple: Triple) -> tuple[list[tuple[Moment, bool]], list[Ending]]:
    """The sources for and against an edge, and those that end its relation's earlier values."""
    query = """SELECT fact_id, ended, target FROM bridge_support
               WHERE source = ? AND relation = ? AND target IN (?, '')"""
    rows = db.execute(query, triple).fetchall()
    at = views.moments(db, (source_id for source_id, _, _ in rows))
    return (
        [(at[source_id], bool(ended)) for source_id, ended, target in rows if target],
        [Ending(at[source_id], spares_own=True) for source_id, _, target in rows if not target],
    )


def retirements(db: Connection, uid: str) -> list[Ending]:
    """One that names a host reaches only what was said of that host, while another instance lives."""
    said = sorted(_statuses(db, uid))
    if said and said[-1].moment.is_decision and said[-1].value:
        return [Ending(said[-1].moment)] * (said[-1].value == RETIRED)
    retired = [each.moment for each in said if each.value == RETIRED and not each.moment.is_decision]
    if not retired:
        return []
    query = "SELECT DISTINCT target FROM bridge_support WHERE source = ? AND relation = ? AND target != ''"
    hosts = set(column(db, query, uid, PLACING))
    scoped = [Ending(at, _facts_on(db, uid, hosts & set(views.entities_of(db, at.source)))) for at in retired]
    for host in hosts:
        named, implied = support(db, triple := (uid, PLACING, host))
        others = [e for e in scoped if e.only is None or host in views.entities_of(db, e.moment.source)]
        if (edge := derive_edge(triple, named, implied + others)) and edge.current:
            return scoped
    return list(map(Ending, retired))


def reaching(db: Connection, triple: Triple) -> list[Ending]:
    """The retirements that bear on an edge. One fact may place several instances, so those go by host."""
    source, relation, target = triple
    own = [
        ending
        for ending in retirements(db, source)
        if relation != PLACING or ending.only is None or target in views.entities_of(db, ending.moment.source)
    ]
    return own + retirements(db, target)


def _facts_on(db: Connection, uid: str, hosts: set[str]) -> set[int] | None:
    query = f"""SELECT fact_id FROM bridge_links own JOIN bridge_links other USING (fact_id)
                WHERE own.entity = ? AND other.entity IN {EACH}"""
    return set(column(db, query, uid, listed(hosts))) if hosts else None


def _statuses(db: Connection, uid: str) -> list[Said]:
    rows = db.execute("SELECT fact_id, value FROM bridge_values WHERE entity = ? AND key = ?", (uid, STATUS))
    said = rows.fetchall()
    at = views.moments(db, (source_id for source_id, _ in said)) if said else {}
    return [Said(at[source_id], value, False) for source_id, value in said]
