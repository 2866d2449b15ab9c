"""Gathering what one source says, and passing it through the gate."""

from functools import partial
from sqlite3 import Connection

from msgspec.json import decode
from msgspec.structs import replace

from bridge.graph import gate, hosted
from bridge.graph.hosted import HostTies
from bridge.graph.model import Claim, Evidence, Mention
from bridge.graph.rulings import other, subject
from bridge.graph.sources import Source, source_of
from bridge.names import name_key, occurs
from bridge.ontology import Ontology
from bridge.store import journal, queue, readings, secrets, views
from bridge.store.derive import evidence
from bridge.store.queue import Work
from bridge.store.sql import column

SCANNED_CHARS = 10_000


def weigh(db: Connection, source_id: int, ontology: Ontology) -> None:
    kind, number = source_of(source_id)
    match kind:
        case Source.FACT:
            found = _of_fact(db, number, ontology)
            queue.push(db, Work.VECTOR, [number])
        case Source.DECISION:
            found = _of_decision(db, number)
        case Source.CURATED_ENTITY:
            known = _curated_where(db, "entity_id", number)
            found = Evidence((known,) if known else ())
        case Source.CURATED_RELATION:
            found = _of_relation(db, number, ontology)
    evidence.replace(db, source_id, found)


def _of_fact(db: Connection, fact_id: int, ontology: Ontology) -> Evidence:
    row = db.execute(
        "SELECT uid, text, hash, state FROM bridge_facts WHERE fact_id = ?", (fact_id,)
    ).fetchone()
    if row is None:
        return Evidence()
    uid, text, digest, state = row
    query = (
        "SELECT source, relation, target FROM bridge_host_relations WHERE fact_id = ? ORDER BY relation_id"
    )
    ties = HostTies(
        frozenset(column(db, "SELECT key FROM bridge_host_names WHERE fact_id = ? AND linked", fact_id)),
        tuple(db.execute(query, (fact_id,))),
    )
    curated = partial(_curated_where, db, "key")
    reading = readings.load(db, digest) if state == "read" else None
    if reading is None:
        head = text[:SCANNED_CHARS]
        found = hosted.before_reading(head, views.names_in(db, head), ties, curated, ontology)
    else:
        found = gate.weigh(text, reading, ontology, lambda key: bool(curated(key)) or _is_kept(db, key))
        found = hosted.after_reading(found, text, ties, curated, ontology)
        kept = [key for key in sorted(ties.linked) if _is_kept(db, key) and occurs(key, name_key(text))]
        found = replace(
            found, mentions=(*found.mentions, *(Mention(key, "", standing="scanned") for key in kept))
        )
    if journal.has_ruled(db, uid, "split"):
        return hosted.rewritten(found, lambda mention: replace(mention, fact=uid))
    return found


def _of_decision(db: Connection, decision_id: int) -> Evidence:
    decision = journal.get(db, decision_id)
    claims = [
        Claim(hosted.referred(subject(r)), r.relation, hosted.referred(other(r)), ended=r.kind == "unlink")
        for r in (decision.rulings if decision and not decision.undone_at else ())
        if r.kind in ("link", "unlink")
    ]
    return Evidence(
        tuple(end for claim in claims for end in (claim.source, claim.target) if end), tuple(claims)
    )


def _of_relation(db: Connection, relation_id: int, ontology: Ontology) -> Evidence:
    query = "SELECT source, relation, target FROM bridge_host_relations WHERE relation_id = ? AND fact_id = 0"
    triple = db.execute(query, (relation_id,)).fetchone()
    if triple is None or any(secrets.mask_known(db, part) != part for part in triple):
        return Evidence()
    return hosted.curated_relation(triple, partial(_curated_where, db, "key"), ontology)


def _curated_where(db: Connection, field: str, value: str | int) -> Mention | None:
    query = f"SELECT name, type, aliases FROM bridge_curation WHERE {field} = ? ORDER BY entity_id"
    row = db.execute(query, (value,)).fetchone()
    if row is None or secrets.mask_known(db, row[0]) != row[0]:
        return None
    aliases = tuple(alias for alias in decode(row[2]) if secrets.mask_known(db, alias) == alias)
    return Mention(row[0], row[1], aliases, standing="curated")


def _is_kept(db: Connection, key: str) -> bool:
    return journal.has_ruled(db, key, "keep")
