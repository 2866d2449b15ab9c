"""Notes becoming facts, through the commands and the whole mirror."""

from types import SimpleNamespace

import pytest

from bridge.trilium.client import Etapi
from tests.support.installation import Installation
from tests.support.triliums import SERVERS, serve, write_note


@pytest.fixture(params=SERVERS)
def place(request, tmp_path):
    with serve(request.param) as settings:
        site = Installation(
            tmp_path, trilium=SimpleNamespace(settings={**settings, "note_settle_seconds": 0})
        )
        site.run("add", "lyra is at 192.0.2.7")
        site.run("sync")
        with Etapi(site.context().settings.trilium) as etapi:
            inbox = next(note.id for note in etapi.subtree(settings["parent"]) if note.title == "Inbox")
            yield site, etapi, inbox, settings["parent"]


def test_one_sync_makes_a_note_a_fact_whose_own_note_links_back(place):
    site, etapi, inbox, home = place
    note_id = write_note(etapi, inbox, "<i>vega</i>", "<p>It is at 192.0.2.8</p>")
    before = etapi.note(note_id)
    site.run("sync")
    site.run("sync", "--full")
    assert site.facts() == ["lyra is at 192.0.2.7", "<i>vega</i>: It is at 192.0.2.8"]
    bodies = [etapi.content(note.id) for note in etapi.subtree(home)]
    assert sum(f"#root/{note_id}" in body for body in bodies) == 1
    assert not any("<i>vega" in body for body in bodies)
    assert etapi.note(note_id) == before


def test_a_deleted_inbox_comes_back_and_takes_no_fact_with_it(place):
    site, etapi, inbox, _ = place
    write_note(etapi, inbox, "vega", "<p>4 GB</p>")
    site.run("sync")
    etapi.delete_note(inbox)
    site.run("sync", "--full")
    site.run("sync")
    assert etapi.note(inbox) and "vega: 4 GB" in site.facts()


def test_withdrawn_facts_are_listed_brought_back_or_purged(place):
    site, etapi, inbox, _ = place
    notes = [write_note(etapi, inbox, name, "<p>4 GB</p>") for name in ("vega", "mira")]
    site.run("sync")
    for note_id in notes:
        etapi.delete_note(note_id)
    site.run("sync")
    listed = {fact["content"]: fact["fact_id"] for fact in site.json("withdrawn", "--json")["withdrawn"]}
    assert set(listed) == {"vega: 4 GB", "mira: 4 GB"} and len(site.facts()) == 1
    assert "vega: 4 GB" in site.run("withdrawn").stdout

    vega = listed["vega: 4 GB"]
    assert (
        "Fact 99 was not withdrawn"
        in site.run("withdrawn", "--restore", vega, "--restore", 99, code=1).stderr
    )
    site.run("withdrawn", "--restore", vega)
    site.run("sync")
    assert site.json("recall", "vega", "--json")["results"][0]["fact_id"] == vega
    assert site.query("SELECT count(*) FROM facts WHERE hrr_vector IS NULL") == [0]
    assert site.json("withdrawn", "--purge", "--json") == {"purged": 1}
    assert site.json("withdrawn", "--json") == {"withdrawn": []}
