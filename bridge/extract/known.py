"""The part of the graph that a batch of facts may refer to. Bounded, whatever the graph's size."""

import re
from collections.abc import Collection, Sequence
from sqlite3 import Connection
from typing import Any

from bridge.extract.texts import gives_orders, tells_of_change
from bridge.graph.model import Edge
from bridge.names import HAN, name_key
from bridge.store import views
from bridge.store.sql import EACH, listed

MAX_NAMED = 48
MAX_EDGES = 24
MAX_SHORTENED = 12
_EDGES_EACH_WAY = 6

_SHORT_FORMS = re.compile(rf"(?=([{HAN}]{{2}}))|\b([a-z]{{3,}})\b", re.ASCII).findall
_HEAD = "substr(key, 1, max(2, instr(key, ' ') - 1))"
_TAIL = "substr(key, coalesce(nullif(instr(key, ' '), 0) + 1, -2))"
# A word that many names share shortens none of them.
_SHARED_BY = 3


def known_to(db: Connection, texts: Sequence[str]) -> dict[str, Any]:
    """The confirmed entities that the texts name or may shorten, with the edges that a text may be ending."""
    changed = views.names_in(db, "\n".join(filter(tells_of_change, texts)))
    named = changed | views.names_in(db, "\n".join(text for text in texts if not tells_of_change(text)))
    uids = list(dict.fromkeys(named.values()))[:MAX_NAMED]
    edges = list(dict.fromkeys(edge for uid in uids if uid in changed.values() for edge in _edges(db, uid)))
    edges = edges[:MAX_EDGES]
    uids += _shortened(db, texts, named)
    entities = views.entities(db, [*uids, *(end for edge in edges for end in (edge.source, edge.target))])
    offered = {uid: e for uid, e in entities.items() if not e.provisional and not gives_orders(e.name)}

    known = []
    for entity in sorted(offered.values(), key=lambda entity: entity.name):
        aliases = [alias for alias in entity.aliases if name_key(alias) in named][:3]
        known.append({"name": entity.name, "type": entity.type} | ({"aliases": aliases} if aliases else {}))
    triples = [
        (offered[edge.source].name, edge.relation, offered[edge.target].name)
        for edge in edges
        if edge.source in offered and edge.target in offered
    ]
    return {"known": known} | ({"edges": sorted(triples)} if triples else {})


def _shortened(db: Connection, texts: Sequence[str], named: Collection[str]) -> list[str]:
    """Such as 欧阳澈 for 欧阳, or Uptime Kuma for kuma. Only a model can tell whether the text means them."""
    text = name_key("\n".join(texts))
    for key in sorted(named, key=len, reverse=True):
        text = text.replace(key, " ")
    forms = listed({han or word for han, word in _SHORT_FORMS(text)})
    query = " UNION ALL ".join(
        f"""SELECT (SELECT group_concat(entity, ' ') FROM
                    (SELECT entity FROM bridge_keys WHERE {end} = value LIMIT {_SHARED_BY}))
            FROM {EACH}"""
        for end in (_TAIL, _HEAD)
    )
    groups = (found.split() for (found,) in db.execute(query, (forms, forms)) if found)
    return sorted({uid for uids in groups if len(uids) < _SHARED_BY for uid in uids})[:MAX_SHORTENED]


def _edges(db: Connection, uid: str) -> list[Edge]:
    outward = [edge for edge in views.edges_from(db, uid, 4 * _EDGES_EACH_WAY) if edge.current]
    return outward[:_EDGES_EACH_WAY] + [
        edge for edge in views.edges_to(db, uid, _EDGES_EACH_WAY) if edge.current
    ]
