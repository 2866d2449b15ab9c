"""One note per fact."""

import re
from collections.abc import Collection, Iterator
from sqlite3 import Connection

from bridge.core import trust
from bridge.graph.model import Fact
from bridge.mirror.origins import source_notes
from bridge.mirror.pages import markup
from bridge.mirror.pages.layout import READ_ONLY, Layout
from bridge.mirror.pages.markup import joined, link, quiet, tag
from bridge.mirror.shapes import Wanted
from bridge.store import views
from bridge.store.secrets import mask_known
from bridge.store.sql import EACH, listed

_DAY = re.compile(r"(\d{4}-\d\d)-\d\d")
_ABOUT = f"""
    SELECT fact_id, uid, name FROM bridge_links JOIN bridge_entities ON uid = entity
    WHERE fact_id IN {EACH} AND NOT provisional ORDER BY name"""


def fact_notes(db: Connection, layout: Layout, uids: Collection[str]) -> Iterator[Wanted]:
    facts = {fact.id: fact for fact in views.facts_by_uid(db, uids).values()}
    votes = trust.totals(db, facts)
    about: dict[int, list[tuple[str, str]]] = {fact_id: [] for fact_id in facts}
    for fact_id, uid, name in db.execute(_ABOUT, (listed(facts),)):
        about[fact_id].append((uid, name))
    for fact in facts.values():
        tags = mask_known(db, str(fact.tags)) if fact.tags else ""
        yield _note(layout, fact, about[fact.id], source_notes(db, fact.id), tags, votes[fact.id])


def _note(
    layout: Layout,
    fact: Fact,
    about: list[tuple[str, str]],
    sources: list[tuple[str, str]],
    tags: str,
    votes: trust.Totals,
) -> Wanted:
    words, day = layout.words, _DAY.match(fact.created_at)
    counted = words("votes", helpful=votes.helpful, unhelpful=votes.unhelpful)
    rows = {
        "about": joined(words("comma"), (link(layout.ids.entity(uid), name) for uid, name in about)),
        "taken_from": joined(words("comma"), (link(*source) for source in sources)),
        "tags": tags,
        "trust": f"{fact.trust:.2f} " + quiet(counted),
    }
    remarks = [
        words("fact_id", id=fact.id),
        day[0] if day else "",
        "" if fact.state == "read" else words(fact.state),
    ]
    body = (
        markup.paragraph(fact.text)
        + markup.table((words(key), value) for key, value in rows.items() if value)
        + tag("p", quiet(" · ".join(filter(None, remarks))))
    )
    title = markup.shortened(fact.text) or words("fact_id", id=fact.id)
    month = f"month:{day[1] if day else ''}"
    return layout.note(f"fact:{fact.uid}", month, title, body, [READ_ONLY], position=fact.id)
