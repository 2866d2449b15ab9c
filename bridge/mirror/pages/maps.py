"""The maps. Each draws the results of a saved search, so that no folder or fact strays onto it."""

from collections.abc import Iterable
from sqlite3 import Connection

from bridge.mirror.pages.frame import NO_LIST, place
from bridge.mirror.pages.layout import IGNORED, PASSED_BY, READ_ONLY, Layout, part
from bridge.mirror.pages.markup import paragraph
from bridge.mirror.shapes import ENTITY, Attr, Wanted, label
from bridge.store import views
from bridge.store.sql import column

SMALLEST_HUB = 3
"""With fewer edges, the hub's own note says it all."""


def view_mark(name: str) -> str:
    """What an entity's marker label holds for each view that it is on."""
    return f"[{name}]"


def fixed(layout: Layout) -> list[Wanted]:
    words = layout.words
    labels = part("bx bx-search", READ_ONLY, NO_LIST)
    notes = [
        layout.note(
            "sources", "map", words("sources"), paragraph(words("sources_text")), labels, position=9000
        )
    ]
    notes += _map(
        layout, "map", words("map"), f"#{ENTITY}", part("bx bxs-network-chart", IGNORED), place("map")
    )
    for index, (name, view) in enumerate(layout.maps.views.items()):
        labels = part(view.icon, *(label("mapIncludeRelation", each) for each in view.drawn))
        query = f"#{ENTITY} *=* '{view_mark(name)}'"
        notes += _map(layout, f"view:{name}", view.title.text(layout.language), query, labels, index + 1)
    return notes


def hubs(db: Connection, layout: Layout) -> list[Wanted]:
    notes = []
    for index, hub in enumerate(layout.ontology.hubs):
        entity = views.entity_named(db, hub.name)
        if entity is None or entity.provisional:
            continue
        inbound = column(db, "SELECT relation FROM bridge_edges WHERE target = ? AND current = 1", entity.uid)
        outbound = [edge.target for edge in views.edges_from(db, entity.uid) if edge.current]
        if len(inbound) + len(outbound) >= SMALLEST_HUB:
            terms = [f"note.noteId = '{layout.ids.entity(uid)}'" for uid in sorted({entity.uid, *outbound})]
            terms += [f"~{name}.noteId = '{layout.ids.entity(entity.uid)}'" for name in sorted(set(inbound))]
            title, query = layout.words("hub_map", name=entity.name), f"#{ENTITY} and ({' or '.join(terms)})"
            notes += _map(layout, f"hub:{hub.name}", title, query, part("bx bx-radar"), 1000 + index)
    return notes


def _map(
    layout: Layout, key: str, title: str, query: str, labels: Iterable[Attr], position: int
) -> list[Wanted]:
    source = f"search:{key}"
    search = layout.note(
        source,
        "sources",
        layout.words("search", name=title),
        labels=part("bx bx-search", label("searchString", query), PASSED_BY),
        relations=[("ancestor", "root")],
        type="search",
    )
    labels = [*labels, label("mapRootNoteId", search.id), label("mapExcludeRelation", "internalLink")]
    parent = "root" if key == "map" else "map"
    return [layout.note(key, parent, title, labels=labels, type="noteMap", position=position), search]
