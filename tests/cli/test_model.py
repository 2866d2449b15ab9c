import json

import pytest
from click.testing import CliRunner

from bridge.cli import cli
from bridge.extract import Extractor
from tests.support.extraction import edges_of, placements, plain_reader, waiting
from tests.support.fake_model import Reply


@pytest.fixture
def run(tmp_path, model):
    def run(*arguments, **llm):
        settings = {"memory": {"path": str(tmp_path / "memory_store.db")}, "llm": model.settings | llm}
        (tmp_path / "config.yaml").write_text(json.dumps(settings))
        return CliRunner().invoke(cli, ["--config", *map(str, (tmp_path / "config.yaml", *arguments))])

    return run


def small_corpus(path):
    rows = [{"content": text, **plain_reader(text)} for text in placements(2)]
    path.write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(map(json.dumps, rows)).encode())
    return path


def test_eval_scores_the_sample_in_a_scratch_store_and_a_recording_replays(tmp_path, model, run):
    live = json.loads(run("eval", "--json", "--record", tmp_path / "replies.jsonl").stdout)
    assert live["score"]["entities"]["f1"] > 0.97 and live["score"]["edges"]["f1"] > 0.97
    assert (live["facts"], live["unread"], live["usage"]["calls"]) == (134, 0, model.calls())
    assert not (tmp_path / "memory_store.db").exists()

    model.requests.clear()
    again = json.loads(run("eval", "--json", "--replay", tmp_path / "replies.jsonl", batch_size=50).stdout)
    assert (again["score"], again["profiles"], model.calls()) == (live["score"], live["profiles"], 0)


def test_eval_lists_mistakes_and_fails_if_facts_went_unread(tmp_path, model, run):
    model.reader = lambda text: plain_reader(text) if "app1x" in text else None
    result = run("eval", small_corpus(tmp_path / "corpus.jsonl"), "--mistakes")
    assert result.exit_code == 1
    assert (
        "Facts read      1 of 2" in result.stdout and "Missed edge     app2x runs_on birch" in result.stdout
    )


def test_eval_names_what_is_wrong(tmp_path, model, run):
    corpus = small_corpus(tmp_path / "corpus.jsonl")
    assert "would overwrite" in run("eval", corpus, "--record", corpus).stderr
    assert "No model is configured" in run("eval", corpus, enabled=False).stderr
    model.script = [Reply(401)]
    refused = run("eval", corpus)
    assert (refused.exit_code, refused.stdout) == (1, "")
    corpus.write_text('\n{"content": "unlabelled"}')
    result = run("eval", corpus)
    assert result.exit_code == 2 and "line 2: Object missing required field `entities`" in result.stderr


def test_reread_asks_for_the_chosen_facts_and_replaces_their_readings(tmp_path, model, run):
    ctx = waiting(tmp_path, model, placements(3))
    Extractor(ctx).read()
    model.reader = lambda text: {"entities": []}
    assert run("reread", 2).exit_code == 0
    assert model.requests[-1].texts == ["app2x runs on birch"]
    assert {source for source, _, _ in edges_of(ctx)} == {"app1x", "app3x"}
    assert [run(*arguments).exit_code for arguments in (["reread"], ["reread", 99])] == [2, 1]


def test_reread_finds_what_another_model_read(tmp_path, model, run):
    Extractor(waiting(tmp_path, model, placements(3))).read()
    assert "again: 0" in run("reread", "--outdated").stdout
    run("reread", 1, model="newer")
    assert "again: 2" in run("reread", "--outdated", "--dry-run", model="newer").stdout
    assert "again: 3" in run("reread", "--all", "--dry-run").stdout
    run("reread", "--outdated", model="newer")
    assert sorted(model.requests[-1].texts) == placements(3)[1:]


def test_a_failed_reread_keeps_the_old_reading_and_stays_owed(tmp_path, model, run):
    ctx = waiting(tmp_path, model, placements(2))
    Extractor(ctx).read()
    model.script = [Reply(402)]
    assert run("reread", "--all").exit_code == 1
    assert len(edges_of(ctx)) == 2
    assert Extractor(ctx).read().read == 2
