"""Comparing the host's tables with our record of them. Timestamps are no guide: most changes move none."""

from sqlite3 import Connection

from bridge.store import seen
from bridge.store.sql import column


def appended(db: Connection, table: str, key: str, record: str) -> list[int]:
    """The rows past the last that we saw. Unlike the comparisons below, it costs nothing in a large store."""
    last = f"SELECT coalesce(max({key}), 0) FROM {record}"
    return column(db, f"SELECT {key} FROM {table} WHERE {key} > ({last})")


def facts(db: Connection) -> list[int]:
    return column(
        db,
        """SELECT f.fact_id FROM facts f LEFT JOIN bridge_facts b USING (fact_id)
           WHERE f.fact_id > 0 AND (b.fact_id IS NULL OR
                 (f.content, f.category, f.tags, f.trust_score, f.helpful_count) IS NOT
                 (b.content, b.category, b.tags, b.trust_score, b.helpful_count))
           UNION ALL
           SELECT fact_id FROM bridge_facts WHERE fact_id NOT IN (SELECT fact_id FROM facts)""",
    )


def entities(db: Connection) -> list[int]:
    description = "e.description" if seen.has_descriptions(db) else "''"
    return column(
        db,
        f"""SELECT e.entity_id FROM entities e LEFT JOIN bridge_seen_entities s USING (entity_id)
            WHERE s.entity_id IS NULL OR (e.name, e.entity_type, e.aliases, {description}) IS NOT
                                         (s.name, s.entity_type, s.aliases, s.description)
            UNION ALL
            SELECT entity_id FROM bridge_seen_entities
            WHERE entity_id NOT IN (SELECT entity_id FROM entities)""",
    )


def ties(db: Connection) -> list[int]:
    """The facts whose links or relations differ; 0 stands for relations with no source fact."""
    host_links = "SELECT fact_id, entity_id FROM fact_entities"
    seen_links = "SELECT fact_id, entity_id FROM bridge_seen_links"
    # With ORDER BY, SQLite merges the two indexes instead of building a third.
    links = [
        *db.execute(f"{host_links} EXCEPT {seen_links} ORDER BY 1, 2"),
        *db.execute(f"{seen_links} EXCEPT {host_links} ORDER BY 1, 2"),
    ]
    relations = db.execute(
        """SELECT coalesce(r.fact_id, 0), s.fact_id
           FROM entity_relations r LEFT JOIN bridge_seen_relations s USING (relation_id)
           WHERE (r.source_entity, r.relation, r.target_entity, coalesce(r.fact_id, 0)) IS NOT
                 (s.source_entity, s.relation, s.target_entity, s.fact_id)
           UNION ALL
           SELECT fact_id, NULL FROM bridge_seen_relations
           WHERE relation_id NOT IN (SELECT relation_id FROM entity_relations)"""
    )
    ids = {fact_id for fact_id, entity_id in links if isinstance(entity_id, int)}.union(*relations)
    return sorted(fact_id for fact_id in ids if isinstance(fact_id, int) and fact_id >= 0)
