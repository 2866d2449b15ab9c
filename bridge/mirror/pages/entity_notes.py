"""One note per entity. Every list is cut short, so that a hub's note stays quick to write and to open."""

from collections.abc import Collection, Iterator, Sequence
from sqlite3 import Connection

from markupsafe import Markup
from msgspec.json import decode

from bridge.core.impact import impact
from bridge.graph.model import Entity
from bridge.mirror.pages import markup
from bridge.mirror.pages.layout import PASSED_BY, READ_ONLY, Layout, Row
from bridge.mirror.pages.maps import view_mark
from bridge.mirror.pages.markup import joined, link, quiet, section, tag
from bridge.mirror.pages.ties import Tie, follow, ties_of
from bridge.mirror.shapes import ENTITY, Wanted, label
from bridge.store import profiles, views
from bridge.store.sql import EACH, listed, scalar

NAMES_SHOWN = 40
FACTS_SHOWN = 25
FACTS_PER_EDGE = 3
QUOTE_WIDTH = 240


def entity_notes(db: Connection, layout: Layout, uids: Collection[str]) -> Iterator[Wanted]:
    for entity in views.entities(db, uids).values():
        if not entity.provisional:
            yield _Page(db, layout, entity).note()


def quotes(db: Connection, layout: Layout, fact_ids: Collection[int]) -> Markup:
    """Facts as a list, newest first, each with a link to its note."""
    query = (
        f"SELECT fact_id, uid, substr(text, 1, ?) FROM bridge_facts WHERE fact_id IN {EACH} ORDER BY 1 DESC"
    )
    return markup.bullets(
        link(layout.ids.fact(uid), f"#{fact_id}") + f" {markup.shortened(text, QUOTE_WIDTH)}"
        for fact_id, uid, text in db.execute(query, (QUOTE_WIDTH * 2, listed(fact_ids)))
    )


class _Page:
    def __init__(self, db: Connection, layout: Layout, entity: Entity) -> None:
        self._db, self._layout, self._words, self._entity = db, layout, layout.words, entity
        self._ties = ties_of(db, entity.uid)
        self._current: dict[str, list[Tie]] = {}
        for tie in self._ties:
            if tie.current:
                self._current.setdefault(tie.step, []).append(tie)

    def note(self) -> Wanted:
        entity = self._entity
        body = joined(
            "", [self._profile(), self._connections(), self._impact(), self._history(), self._facts()]
        )
        edges = [(tie.step, f"entity:{tie.uid}") for tie in self._ties if tie.current and not tie.backward]
        labels = [label(ENTITY, self._views()), READ_ONLY, *([PASSED_BY] if self._is_crossroads() else [])]
        return self._layout.note(
            f"entity:{entity.uid}", f"type:{entity.type}", entity.name, body, labels, relations=edges
        )

    def _is_crossroads(self) -> bool:
        """A note's own map reaches three relations far, which through one of these is most of the graph."""
        neighbours = {tie.uid for tie in self._ties if tie.current}
        is_busy = len(neighbours) >= self._layout.maps.crossroads
        return is_busy and self._layout.portrait(self._entity.type) is None

    def _views(self) -> str:
        own = self._entity.type
        edges = {(tie.type if tie.backward else own, tie.relation) for tie in self._ties if tie.current}
        listed_views = self._layout.maps.views.items()
        return "".join(
            view_mark(name) for name, view in listed_views if any(view.shows(*edge) for edge in edges)
        )

    def _profile(self) -> Markup:
        entity, words = self._entity, self._words
        remarks = [words.type(entity.type)]
        if entity.aliases:
            remarks.append(words("aliases", names=words("comma").join(entity.aliases)))
        heading = tag("p", quiet(" · ".join(remarks)))
        # Without a written profile, the description would only spell out the table below it.
        written = "SELECT text FROM bridge_profiles WHERE entity = ?"
        if not (entity.pinned or scalar(self._db, written, entity.uid)):
            return heading
        text = profiles.description(self._db, entity, self._layout.ontology, words.language)
        return heading + markup.paragraph(text)

    def _connections(self) -> Markup:
        words, steps, rows = self._words, set(self._current), []
        portrait = self._layout.portrait(self._entity.type)
        for row in portrait.rows.values() if portrait else ():
            steps -= {path[0] for path in row.paths if len(path) == 1}
            cell = self._row(row)
            if cell or row.always:
                rows.append((row.title.text(words.language), cell or quiet(words("unrecorded"))))
        for step in sorted(steps, key=lambda step: (step.startswith("<"), step)):
            ties = self._current[step]
            names = [self._backed(tie) for tie in ties[:NAMES_SHOWN]]
            rows.append(
                (words.relation(ties[0].relation, backward=ties[0].backward), self._list(names, len(ties)))
            )
        return markup.table(rows) if rows else Markup()

    def _row(self, row: Row) -> Markup:
        reached: dict[str, tuple[Tie, Tie | None]] = {}
        for first, *second in row.paths:
            for near in self._current.get(first, ()):
                for tie in follow(self._db, near.uid, second[0]) if second else [near]:
                    reached.setdefault(tie.uid, (tie, near if second else None))
        reached.pop(self._entity.uid, None)
        names = [self._backed(*pair) for pair in list(reached.values())[:NAMES_SHOWN]]
        return self._list(names, len(reached))

    def _impact(self) -> Markup:
        portrait = self._layout.portrait(self._entity.type)
        if portrait is None or not portrait.impact:
            return Markup()
        broken = impact(self._db, self._layout.ontology, self._entity.uid, NAMES_SHOWN * 2 + 1)
        # That its own address goes with it is no news.
        addresses = {tie.uid for tie in self._current.get("has_ip", ())}
        entities = views.entities(self._db, [each.uid for each in broken if each.uid not in addresses])
        rows = []
        for key, is_direct in (("impact_direct", True), ("impact_indirect", False)):
            hit = [entities[b.uid] for b in broken if b.uid in entities and (len(b.chain) == 1) == is_direct]
            names = [self._name(each.uid, each.name) for each in sorted(hit, key=lambda each: each.name)]
            if names:
                rows.append((self._words(key), self._list(names, len(names))))
        if rows and len(broken) > NAMES_SHOWN * 2:
            rows[-1] = (rows[-1][0], rows[-1][1] + " …")
        return section(self._words("impact"), markup.table(rows)) if rows else Markup()

    def _history(self) -> Markup:
        ended = sorted((tie for tie in self._ties if not tie.current), key=lambda tie: -(tie.ended_by or 0))
        lines = []
        for tie in ended[:NAMES_SHOWN]:
            line = (
                tag("s", self._words.relation(tie.relation, backward=tie.backward)) + " " + self._backed(tie)
            )
            ending = self._cited([tie.ended_by]) if tie.ended_by else []
            lines.append(line + " " + quiet(self._words("ended"), " ", *ending) if ending else line)
        return section(self._words("history"), markup.bullets(lines)) if lines else Markup()

    def _facts(self) -> Markup:
        shown = views.facts_of(self._db, self._entity.uid, FACTS_SHOWN)
        if not shown:
            return Markup()
        count = scalar(self._db, "SELECT count(*) FROM bridge_links WHERE entity = ?", self._entity.uid)
        rest = tag("p", quiet(self._words("more", count=count - len(shown)))) if count > len(shown) else ""
        return section(self._words("entity_facts", count=count), quotes(self._db, self._layout, shown) + rest)

    def _name(self, uid: str, name: str) -> Markup:
        return link(self._layout.ids.entity(uid), name)

    def _backed(self, tie: Tie, via: Tie | None = None) -> Markup:
        """The other end of an edge, and what stands behind the edge."""
        reasons: list[str] = [self._words("via", name=via.name)] if via else []
        reasons += self._cited(decode(tie.facts)[-FACTS_PER_EDGE:])
        if tie.decision:
            reasons.append(self._words("decided"))
        name = self._name(tie.uid, tie.name)
        return joined(" ", [name, quiet("(", joined(" ", reasons), ")")]) if reasons else name

    def _cited(self, fact_ids: Sequence[int]) -> list[Markup]:
        uids = (scalar(self._db, "SELECT uid FROM bridge_facts WHERE fact_id = ?", each) for each in fact_ids)
        return [
            link(self._layout.ids.fact(uid), f"#{each}")
            for each, uid in zip(fact_ids, uids, strict=True)
            if uid
        ]

    def _list(self, names: list[Markup], count: int) -> Markup:
        rest = [quiet(self._words("more", count=count - len(names)))] if count > len(names) else []
        return joined(self._words("comma"), names + rest)
