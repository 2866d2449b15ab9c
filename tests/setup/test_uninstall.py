import re

import pytest

from bridge.daemon.locks import only_daemon
from bridge.trilium.client import Etapi
from tests.support.installation import FACTS, Installation

OURS = "SELECT name FROM sqlite_master WHERE name LIKE 'bridge%'"
HOSTS_ROWS = "SELECT name FROM entities UNION ALL SELECT relation FROM entity_relations"


@pytest.fixture
def site(tmp_path, model, trilium):
    site = Installation(tmp_path / "site", model, trilium)
    site.add(FACTS[:4])
    site.run("sync")
    return site


def titled(trilium):
    return {note["title"]: note_id for note_id, note in trilium.outline().items()}


def test_the_hosts_store_and_peoples_notes_outlive_it(site, trilium):
    with Etapi(site.context().settings.trilium) as etapi:
        etapi.create_note(titled(trilium)["owl"], "mine0000", "My note", "<p>Keep me</p>")
    rows, graph = site.query(HOSTS_ROWS), site.graph()

    said = site.run("uninstall", "--yes").stdout
    assert site.query(OURS) == []
    assert site.facts() == FACTS[:4] and site.query(HOSTS_ROWS) == rows
    site.query("INSERT INTO facts (content) VALUES ('the host goes on')")
    assert site.query("SELECT rowid FROM facts_fts WHERE facts_fts MATCH 'goes'") == [5]
    assert trilium.outline()["mine0000"]["content"] == "<p>Keep me</p>"
    assert "Hetzner" not in titled(trilium)

    site.run("restore", re.search(r"restore (\S+)`", said)[1])
    site.run("sync")
    assert site.graph() == graph and "Hetzner" in titled(trilium)


def test_either_half_can_be_removed_alone(site, trilium):
    site.run("uninstall", "--only", "mirror", "--yes")
    assert "owl" not in titled(trilium) and site.query(OURS)
    site.run("sync")
    trilium.down = True
    site.run("uninstall", "--yes", code=1)
    assert site.query(OURS)
    site.run("uninstall", "--only", "tables", "--yes")
    assert "owl" in titled(trilium) and not site.query(OURS)
    assert "no tables of ours" in site.run("uninstall", "--only", "tables", "--yes").stdout


def test_it_refuses_unasked_and_while_anything_would_put_it_all_back(site, trilium, hermes):
    before = site.query(OURS), trilium.outline()
    assert "--yes" in site.run("uninstall", code=2).stderr
    with only_daemon(site.store):
        assert "stop it first" in site.run("uninstall", "--yes", code=1).stderr
    (hermes / "config.yaml").write_text("memory: {provider: seraph-bridge}")
    assert "provider" in site.run("uninstall", "--yes", code=1).stderr
    assert (site.query(OURS), trilium.outline()) == before


def test_only_a_unit_that_runs_these_settings_is_offered_for_deletion(site, tmp_path):
    Installation(tmp_path / "theirs").run("service", "--user", "--install")
    assert "seraph-bridge.service" not in site.run("uninstall", "--yes").stdout
    site.run("service", "--user", "--install")
    assert "seraph-bridge.service" in site.run("uninstall", "--yes").stdout
