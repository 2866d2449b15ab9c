"""What the notes say. No Trilium is needed to draw them up."""

import re
from datetime import date, timedelta

import pytest

from bridge.engine import decisions
from bridge.errors import SettingsError
from bridge.graph.model import Ruling
from bridge.html_text import to_text
from bridge.mirror import desired
from bridge.mirror.render.layout import Layout
from bridge.mirror.shapes import Ids
from bridge.store import profiles, views
from tests.support.stores import load_corpus, make_context, teach

TRILIUM = {"url": "http://127.0.0.1:1", "token": "unused"}


@pytest.fixture
def ctx(tmp_path):
    return make_context(tmp_path, trilium=TRILIUM, language="en")


def pages(ctx):
    layout = Layout(Ids("test"), ctx.ontology, ctx.language, ctx.settings.trilium)
    with ctx.store.read() as db:
        keys = desired.memory_keys(db) + desired.part_keys(db, layout)
        return {note.shape.title: note for note in desired.wanted_notes(db, layout, keys).values()}


def values(note, name):
    return [attr.value for attr in note.shape.attributes if attr.name == name]


def row(source, relation, target):
    """Each end is a name and a type."""
    return {
        "content": f"{source[0]} {relation.replace('_', ' ')} {target[0]}.",
        "entities": [{"name": name, "type": kind} for name, kind in (source, target)],
        "relations": [[source[0], relation, target[0]]],
    }


ATLAS, GITEA, DOMAIN = ("atlas", "server"), ("Gitea", "service"), ("git.example.org", "domain")
HOMELAB = [
    row(ATLAS, "has_ip", ("192.0.2.7", "resource")),
    row(GITEA, "runs_on", ATLAS),
    row(GITEA, "served_at", DOMAIN),
    row(GITEA, "backs_up_to", ("nas01", "device")),
    row(("Woodpecker CI", "service"), "depends_on", GITEA),
    row(DOMAIN, "managed_by", ("Cloudflare", "company")),
]


def test_a_hosts_note_is_a_portrait(ctx):
    load_corpus(ctx, HOMELAB)
    assert to_text(pages(ctx)["atlas"].content).splitlines()[:9] == [
        "host",
        "Addresses | 192.0.2.7 (#1)",
        "Runs here | Gitea (#2)",
        "Its services' domains | git.example.org (via Gitea #3)",
        "Backed up to | none recorded",
        "Its services' backups | nas01 (via Gitea #4)",
        "Map of atlas",
        "If it goes down",
        "Stops | Gitea (#2), Woodpecker CI (via Gitea #2 #5), git.example.org (via Gitea #2 #3)",
    ]


def test_a_domain_that_is_hosted_elsewhere_is_not_among_the_hosts_domains(ctx):
    site = ("www.example.org", "domain")
    rows = [row(GITEA, "served_at", site), row(site, "hosted_by", ("Netlify", "company"))]
    load_corpus(ctx, HOMELAB + rows)
    assert "www.example.org" in pages(ctx)["Gitea"].content
    assert "Its services' domains | git.example.org (via Gitea #3)\n" in to_text(pages(ctx)["atlas"].content)


def test_a_written_profile_opens_the_note(ctx):
    load_corpus(ctx, HOMELAB)
    with ctx.store.write() as db:
        uid = views.uid_of(db, "atlas")
        profiles.save(db, uid, "The box in the <b>cellar</b>.", profiles.basis(db, uid))
    assert to_text(pages(ctx)["atlas"].content).splitlines()[1] == "The box in the <b>cellar</b>."

    load_corpus(ctx, [row(("Loki", "service"), "runs_on", ATLAS)])
    before, after = to_text(pages(ctx)["atlas"].content).split("may be out of date")
    assert "cellar" in after and "cellar" not in before


def test_a_view_holds_the_ends_of_its_edges(ctx):
    load_corpus(ctx, HOMELAB)
    notes = pages(ctx)

    def on(view):
        return {title for title, note in notes.items() if f"[{view}]" in "".join(values(note, "sbEntity"))}

    assert on("infrastructure") == {"Gitea", "atlas"}
    assert on("domains") == {"Gitea", "git.example.org", "Cloudflare"}
    assert on("backups") == {"Gitea", "nas01"}
    assert on("projects") == set()
    assert "managed_by" in values(notes["Domains and routing"], "mapIncludeRelation")


def test_a_hub_has_a_bounded_note_and_a_map_and_stays_off_its_neighbours_maps(ctx):
    hosts = [(f"node{number}", "server") for number in range(200)]
    services = [row((f"app{number}", "service"), "runs_on", hosts[0]) for number in range(12)]
    load_corpus(ctx, [row(host, "member_of", ("Tailscale", "service")) for host in hosts] + services)
    notes = pages(ctx)
    assert len(notes["Tailscale"].content) < 12_000
    assert "and 160 more" in notes["Tailscale"].content
    assert values(notes["Around Tailscale"], "mapRootNoteId") == [notes["Search: Around Tailscale"].id]
    left_off = {title for title, note in notes.items() if values(note, "excludeFromNoteMap")}
    assert {"Tailscale", "Search: Map", "Search: Around Tailscale"} <= left_off
    assert "node0" not in left_off


def test_text_stays_text_and_secrets_stay_out(ctx):
    teach(ctx, 'See <img src="x.png"> on atlas, where the password is hunter2-Xy9q.')
    written = [note.shape.title + note.content for note in pages(ctx).values()]
    assert any("&lt;img" in text for text in written)
    assert not any("hunter2" in text for text in written)
    assert not any("<img" in note.content for note in pages(ctx).values())


@pytest.mark.parametrize("name", ["template", "inherit", "runOnNoteChange", "widget", "child:x", "ancestor"])
def test_a_relation_never_has_a_name_that_trilium_acts_on(ctx, name):
    load_corpus(ctx, [row(GITEA, name, ("Redis", "service")), row(GITEA, "runs_on", ATLAS)])
    assert values(pages(ctx)["Gitea"], name) == []


@pytest.mark.parametrize("relation", ["monitors", "watches"])
def test_a_person_can_add_a_view(tmp_path, relation):
    folder = tmp_path / "mappings"
    folder.mkdir()
    (folder / "maps.yaml").write_text(
        f"views: {{alerts: {{title: {{en: Alerts}}, relations: [{relation}]}}}}"
    )
    ctx = make_context(tmp_path, trilium=TRILIUM, language="en", mappings=str(folder))
    if relation == "monitors":
        assert {"Alerts", "Infrastructure"} <= pages(ctx).keys()
    else:
        with pytest.raises(SettingsError, match=r"maps\.yaml: alerts draws `watches`"):
            pages(ctx)


def test_the_overview_splits_and_its_names_stay_text(ctx):
    hosts = [(f"node{number}", "server") for number in range(20)]
    rows = [row((f"app{number}", "service"), "runs_on", host) for number, host in enumerate(hosts)]
    load_corpus(ctx, rows)
    decisions.decide(ctx, [Ruling("rename", "app0", 'a"] --> <b>`x`')], "cli")
    notes = pages(ctx)
    first, second = notes["Memory"].content, notes["Machines, page 2"].content
    assert (first.count("language-mermaid"), second.count("language-mermaid")) == (4, 1)
    assert "a#34;#93; #45;#45;#62; #60;b#62;#96;x#96;" in first
    assert notes["Machines, page 2"].id in first


def test_a_host_shares_its_diagram_only_with_its_guests(ctx):
    load_corpus(ctx, [row(("vm1", "server"), "part_of", ATLAS), row(GITEA, "runs_on", ("vega", "server"))])
    diagrams = pages(ctx)["Memory"].content.split("language-mermaid")[1:]
    drawn = sorted(re.findall(r"&lt;b&gt;(\w+)", diagram) for diagram in diagrams)
    assert drawn == [["atlas", "vm1"], ["vega"]]


def test_a_large_view_is_cut_and_an_empty_one_explains_itself(ctx):
    load_corpus(ctx, [row((f"app{number}", "service"), "runs_on", ATLAS) for number in range(25)])
    notes = pages(ctx)
    parts = [note for note in notes.values() if note.key.startswith("search:view:infrastructure:")]
    assert [values(note, "searchString")[0].count("noteId") for note in parts] == [20, 7]
    assert notes["Infrastructure"].shape.type == "noteMap"
    assert "nothing to draw" in notes["Backups and storage"].content


def test_a_scattered_view_is_cut_into_its_groups(ctx):
    load_corpus(ctx, [row((f"app{n}", "service"), "runs_on", (f"node{n % 3}", "server")) for n in range(9)])
    assert {"Part 1: node0", "Part 2: node1", "Part 3: node2"} <= pages(ctx).keys()


def test_machines_maps_stand_in_order_and_a_busy_one_draws_only_its_own_relations(ctx):
    busy = [row((f"app{number}", "service"), "runs_on", ATLAS) for number in range(10)]
    others = [row(GITEA, "runs_on", (name, "server")) for name in ("vega", "Borealis")]
    load_corpus(ctx, others + HOMELAB + busy)
    layout = Layout(Ids("test"), ctx.ontology, ctx.language, ctx.settings.trilium)
    with ctx.store.read() as db:
        notes = desired.wanted_notes(db, layout, desired.machine_keys(db, layout)).values()
    maps = sorted((note for note in notes if note.shape.type == "noteMap"), key=lambda note: note.position)
    assert [(note.shape.title, values(note, "mapIncludeRelation")) for note in maps] == [
        ("Around atlas", ["has_ip", "runs_on"]),
        ("Around Borealis", []),
        ("Around nas01", []),
        ("Around vega", []),
    ]


def test_values_stand_in_the_mappings_order_and_a_date_is_given_once(ctx):
    load_corpus(ctx, HOMELAB)
    soon = str(date.today() + timedelta(9))
    given = {"expires": soon, "disk": "2 TB", "ram": "8 GB"}
    decisions.decide(ctx, [Ruling("set", "atlas", relation=k, text=v) for k, v in given.items()], "cli")
    notes = pages(ctx)
    assert f"Memory | 8 GB\nDisk | 2 TB\nExpires | {soon}" in to_text(notes["atlas"].content)
    assert f"- {soon} atlas, Expires" in to_text(notes["Memory"].content).splitlines()
