import json

import pytest

from tests.support.fake_model import Reply
from tests.support.installation import FACTS, Installation


@pytest.fixture
def site(tmp_path, model, trilium):
    site = Installation(tmp_path / "site", model, trilium)
    site.config.chmod(0o600)
    site.add(FACTS[:3])
    site.run("sync")
    return site


def found(site, level, code=0):
    checks = site.json("doctor", "--json", code=code)["checks"]
    return {check["part"]: check["message"] for check in checks if check["level"] == level}


def test_a_sound_installation_passes_and_is_not_written_to(site, model, trilium):
    before, writes = site.store.read_bytes(), len(trilium.writes)
    assert list(found(site, "warning")) == ["service"]
    said = site.run("doctor").stdout
    assert "Facts are sent" in said and model.url.split("/")[2] in said and trilium.token not in said
    assert site.store.read_bytes() == before and len(trilium.writes) == writes


def test_each_failure_is_told_once_and_the_other_checks_go_on(site, model):
    site.configure(trilium={"token": "wrong"})
    model.intercept = lambda request: Reply(status=401)
    site.store.write_bytes(b"not a database" * 100)
    failed = found(site, "failed", code=1)
    assert list(failed) == ["store", "trilium", "model"]
    assert "memory.path" in failed["store"] and "trilium.token" in failed["trilium"]


def test_a_readable_token_and_broken_vectors_get_remedies_that_work(site):
    site.config.chmod(0o644)
    site.query("UPDATE facts SET hrr_vector = x'00' WHERE fact_id = 2")
    warnings = found(site, "warning")
    assert "chmod 600" in warnings["settings"] and "sync --full" in warnings["vectors"]
    site.config.chmod(0o600)
    site.run("sync", "--full")
    assert list(found(site, "warning")) == ["service"]


def test_a_hermes_that_disagrees_with_the_store_is_noticed(site, hermes):
    def configure(**plugin):
        config = {"memory": {"provider": "holographic"}, "plugins": {"hermes-memory-store": plugin}}
        (hermes / "config.yaml").write_text(json.dumps(config))

    configure()
    assert "another store" in found(site, "warning")["hermes"]
    configure(db_path=str(site.store), hrr_dim=64)
    assert "hrr_dim to 1024" in found(site, "failed", code=1)["vectors"]


@pytest.mark.parametrize(
    ("status", "age", "warned"), [("pending", 90, True), ("done", 1, True), ("done", 90, False)]
)
def test_seraphs_queue_is_reported_while_it_shows_life(site, status, age, warned):
    site.query("CREATE TABLE pending_extractions (status, updated_at)")
    site.query("INSERT INTO pending_extractions VALUES (?, datetime('now', ?))", status, f"-{age} days")
    assert ("paid for twice" in found(site, "warning").get("seraph", "")) == warned


def test_with_nothing_set_up_it_says_what_to_do_and_creates_nothing(run, tmp_path):
    before = set(tmp_path.rglob("*"))
    assert "seraph-bridge init" in run("doctor").stdout
    assert set(tmp_path.rglob("*")) == before
